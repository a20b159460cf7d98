"""Advice on a schema's types, with what each change saves."""
