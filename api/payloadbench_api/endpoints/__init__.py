"""A run that was split by endpoint, or by file."""
