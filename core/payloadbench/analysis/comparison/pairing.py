"""Which payload, or schema file, of one run stands for which of another."""

from collections.abc import Collection, Iterable


def pair_names(
    base: Iterable[str], head: Iterable[str], chosen: Collection[str] = ()
) -> dict[str, str]:
    """The head's name for each of the base's: its own, unless each side has just one.

    `chosen` pairs names that have no namesake, each as `BASE=HEAD`.
    """
    base_names, head_names = set(base), set(head)
    if len(base_names) == len(head_names) == 1:
        return {base_names.pop(): head_names.pop()}
    paired = {name: name for name in base_names}
    old, new = base_names - head_names, head_names - base_names
    for pair in chosen:
        # Either name may hold a "=".
        for name in sorted(old):
            if pair.startswith(f"{name}=") and (partner := pair[len(name) + 1 :]) in new:
                paired[name] = partner
                old, new = old - {name}, new - {partner}
    return paired
