"""Recognise, History and the choice of method."""
