"""CompreFace's REST API, so that its clients need only a new address and key."""
