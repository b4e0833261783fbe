"""Who may log in, API keys, and the record of what they did."""
