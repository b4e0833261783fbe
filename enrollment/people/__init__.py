"""People and their groups, apart from their faces."""
