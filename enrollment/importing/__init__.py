"""Bringing in many people at once, from photos or a roster."""
