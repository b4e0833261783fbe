"""Door cameras: network cameras that the site watches by itself."""
