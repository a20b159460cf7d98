"""Runs that start with one click."""
