"""Pure drawing, from plain values: HTML for pages and notebooks, and Matplotlib for slides."""
