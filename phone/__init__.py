"""Builds the reader as a static site that runs on the phone alone. See docs/phone.md."""
