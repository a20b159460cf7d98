"""Gating a run against a baseline."""
