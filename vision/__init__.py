"""Faces in images: detection, alignment, methods and decisions. Nothing here knows Django."""
