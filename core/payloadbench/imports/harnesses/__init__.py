"""A file for each harness, each with a `HARNESS`."""
