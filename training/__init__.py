"""Generators and training code for the models. Not part of the installed package."""
