"""A folder that keeps a season of sheets: the photos, their readings, and what people corrected."""
