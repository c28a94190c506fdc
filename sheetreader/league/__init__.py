"""Players, seasons, games that go on from sheet to sheet, and the standings."""
