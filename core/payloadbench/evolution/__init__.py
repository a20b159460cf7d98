"""Whether two versions of a schema read each other's messages."""
