"""From pen strokes and photos to 28 × 28 images, and from images to features."""
