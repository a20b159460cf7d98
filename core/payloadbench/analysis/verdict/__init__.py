"""What to pick, and why."""
