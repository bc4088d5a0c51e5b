"""The course, and each lesson's controls and pictures. Their words are in `assets/lessons.toml`."""
