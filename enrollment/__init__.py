"""People, their consent, and their captures."""
