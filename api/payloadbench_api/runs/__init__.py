"""Submitting runs and reading their results."""
