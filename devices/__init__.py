"""What stands at a door."""
