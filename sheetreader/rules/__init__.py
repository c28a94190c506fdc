"""The game of 66 and what a sheet proves. Nothing here knows a pixel."""
