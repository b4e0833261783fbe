"""Who is expected when."""
