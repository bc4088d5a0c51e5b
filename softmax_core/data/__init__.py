"""Data sets: MNIST, uploaded files, and how they are split."""
