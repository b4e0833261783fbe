"""The tablet by the door: pairing, attempts and PINs."""
