"""E-mail: links for people, and alerts for administrators."""
