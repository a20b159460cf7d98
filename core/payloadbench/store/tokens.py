"""Random ids and secrets."""

import hashlib
import secrets

# Without look-alikes, and without "-", which a command line would take for a flag.
_ALPHABET = "abcdefghijkmnpqrstuvwxyz23456789"


def new_id() -> str:
    return _random(14)


def new_token() -> str:
    """160 random bits."""
    return _random(32)


def digest(token: str) -> str:
    """What is stored in place of a secret. Tokens are random, so a fast hash is enough."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _random(length: int) -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))
