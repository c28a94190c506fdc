"""Finds ruled tables: their perspective, bend, lines and rows."""
