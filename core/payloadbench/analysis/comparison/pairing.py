"""Which payload, or schema file, of one run stands for which of another."""

from collections.abc import Iterable


def pair_names(base: Iterable[str], head: Iterable[str]) -> dict[str, str]:
    """The head's name for each of the base's: its own, unless each side has just one."""
    base_names, head_names = set(base), set(head)
    if len(base_names) == len(head_names) == 1:
        return {base_names.pop(): head_names.pop()}
    return {name: name for name in base_names}
