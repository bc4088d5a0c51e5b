"""Builds the models and the opening run in `assets/models/`."""
