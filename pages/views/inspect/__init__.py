"""The views of the Inspect page."""
