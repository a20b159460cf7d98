"""A run's verdict, and what goes with it."""
