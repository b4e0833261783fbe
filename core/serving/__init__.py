"""`facesite serve`: the web server, its logs and its health."""
