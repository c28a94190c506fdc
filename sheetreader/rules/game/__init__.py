"""The game of 66 and its score-keeping. Every number is taken as certain here."""
