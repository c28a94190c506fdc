"""Storage only: the database, its codec and the original photos."""
