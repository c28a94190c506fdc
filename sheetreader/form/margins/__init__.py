"""Reads what stands around the deal table: the names, the day and the house rules."""
