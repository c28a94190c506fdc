"""A checked sheet for people and for programs."""
