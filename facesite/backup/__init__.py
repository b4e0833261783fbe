"""Backups, restores and safe upgrades."""
