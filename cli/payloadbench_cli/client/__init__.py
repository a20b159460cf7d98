"""The commands for people and for CI: submit, check, compare, export, list and import."""
