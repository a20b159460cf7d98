"""Health, codecs, workers and metrics."""
