"""Visits that a kiosk queued while it could not reach the server."""
