"""Who may log in, and the record of what they did."""
