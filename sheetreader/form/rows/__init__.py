"""Reads what stands in the deal table: cells, notes and marks."""
