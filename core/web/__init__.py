"""What pages share: errors, limits, forms, links, paging and downloads."""
