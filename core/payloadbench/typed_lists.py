"""Lists as people type them into a form or a flag."""

import re

from payloadbench.errors import InputError

_THOUSANDS = re.compile(r"(?<![0-9])(?<![0-9],)[1-9][0-9]{0,2}(,[0-9]{3})+(?!,?[0-9])")


def split_list(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def split_counts(text: str) -> list[str]:
    """In "100, 2,500" and in "1,000", a comma also marks thousands. In "1,10,100" none does."""
    plain = split_list(text)
    grouped = _THOUSANDS.search(text)
    if not grouped or not re.search(r",\s|,0", text):
        return plain
    by_size = sorted(plain, key=lambda count: (len(count), count))
    if plain == by_size and ",0" not in text:
        raise InputError(
            "The sweep is unclear",
            f"{grouped[0]} may be one count or several. Write {grouped[0].replace(',', '')}, "
            "or put a space after each comma.",
        )
    return split_list(_THOUSANDS.sub(lambda found: found[0].replace(",", ""), text))
