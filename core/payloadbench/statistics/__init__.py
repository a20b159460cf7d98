"""From one sample per process to figures, verdicts and warnings. All of it is pure."""
