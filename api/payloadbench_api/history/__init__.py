"""The runs of one name, over time."""
