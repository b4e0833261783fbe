"""Living with a clock that may be wrong."""
