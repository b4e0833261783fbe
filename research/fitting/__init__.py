"""The programs that fit the small arrays and thresholds in `vision`."""
