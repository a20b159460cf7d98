"""The capped process, without secrets, in which everything that handles an upload runs."""
