"""The views of the Beyond softmax page."""
