"""Data sets: their points and preparation, and whether a line parts them."""
