"""From figures to decisions. Everything here is a pure function of results."""
