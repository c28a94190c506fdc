"""Builders of made-up sheets, photos and clients, which the tests share."""
