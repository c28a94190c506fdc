"""From files as people have them to upright pictures."""
