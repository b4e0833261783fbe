"""Pages that show how recognition works on the site's own people."""
