"""Scripts that fit the committed coefficients, or measure them."""
