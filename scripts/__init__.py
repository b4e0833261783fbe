"""Tools for developers: the translation catalogs, the README's pictures, and the cost of 8-bit SFace."""
