"""Importing the results of other benchmark harnesses into a run."""
