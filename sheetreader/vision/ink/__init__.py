"""Groups ink into words, phrases and strokes."""
