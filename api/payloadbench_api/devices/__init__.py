"""Letting phones and other devices measure a run, and taking their results."""
