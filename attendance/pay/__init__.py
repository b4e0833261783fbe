"""Pay rules, and closing a period so that its figures stay as they are."""
