"""Video files: who appears in them, and when."""
