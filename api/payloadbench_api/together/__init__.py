"""Measuring several runs again, in the same rounds."""
