"""Each lesson's controls and pictures."""

# A view returns its HTML and, once it has them, the figures that its text quotes.
Lab = tuple[str, dict[str, object] | None]
