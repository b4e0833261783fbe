"""The operators' pages about people and groups."""
