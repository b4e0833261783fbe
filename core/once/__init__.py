"""An action that is sent twice happens once, and shows its first result."""
