"""What pages share: controls, charts and session state."""
