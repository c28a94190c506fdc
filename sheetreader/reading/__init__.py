"""Reads the writing in cells."""
