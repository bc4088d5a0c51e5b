"""Weights, digits and curves as images."""
