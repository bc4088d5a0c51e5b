"""What a visitor has: settings, links, presets, runs, a drawing and data."""
