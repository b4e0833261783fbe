"""The operators' pages about attendance, with their forms."""
