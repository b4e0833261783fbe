"""The columns and rows of each download."""
