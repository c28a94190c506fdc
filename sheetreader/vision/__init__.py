"""Finds ruled tables in a picture. Nothing here knows the game."""
