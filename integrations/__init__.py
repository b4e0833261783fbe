"""How the site talks to other programs."""
