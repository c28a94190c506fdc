"""Finds the deal table: its rows, the roles of its columns, and which way is up."""
