"""The experiments behind the lessons."""
