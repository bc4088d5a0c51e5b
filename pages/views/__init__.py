"""The parts of the larger pages."""
