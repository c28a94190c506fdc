"""What a photo of any paper shows. Nothing here knows the game."""
