"""The sheet of 66 in a photo: its table, the roles of its columns, its names, notes and box. Knows no rules."""
