"""What people are told about the archive and the league: questions, changes, headings, charts and close-ups."""
