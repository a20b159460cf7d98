"""How each schema language writes under one version and reads under another."""
