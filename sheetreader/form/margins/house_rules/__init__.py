"""Reads the box of house rules."""
