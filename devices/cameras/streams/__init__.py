"""Getting pictures from a camera. We make every connection, and the decoder makes none of its own."""
