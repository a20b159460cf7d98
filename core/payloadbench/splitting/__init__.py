"""Splitting an upload into parts that are measured as runs of their own."""
