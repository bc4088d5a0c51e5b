"""Checks a student's own J and gradient, on the student's own machine."""
