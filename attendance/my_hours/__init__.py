"""A person's own page, reached by a private link, and what they ask for from it."""
