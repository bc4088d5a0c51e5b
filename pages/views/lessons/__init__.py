"""Each lesson's controls and pictures. A view returns the figures that its text quotes."""
