"""`facesite serve --lan`: HTTPS on the local network, since browsers give the camera only to secure pages."""
