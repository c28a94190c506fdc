"""Storage only: the database and its journal, the codec of readings, the original photos, and backups."""
