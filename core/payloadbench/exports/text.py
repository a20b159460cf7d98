"""Making what a user wrote safe to show, and to name a file after."""

import re
import unicodedata

# Line breaks, terminal escapes, what XML forbids, and the marks that reverse the text's direction.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def file_name(title: str, suffix: str) -> str:
    """Only ASCII letters, digits and dashes, so that it is safe in a header and in a shell."""
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
    stem = "-".join(["payloadbench", *re.findall(r"[a-z0-9]+", plain.lower())])
    return f"{stem[:80].rstrip('-')}.{suffix}"
