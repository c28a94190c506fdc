"""From pixels to ruled tables and their cells. Knows no rules of the game."""
