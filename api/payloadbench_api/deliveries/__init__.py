"""What a run's messages take as they really travel."""
