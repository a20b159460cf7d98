"""Advice on a run's schemas, and the runs that take it."""
