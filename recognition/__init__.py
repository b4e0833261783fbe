"""The trained gallery, identification and its history."""
