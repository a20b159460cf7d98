"""The differences between two runs' schemas."""

from difflib import unified_diff

from payloadbench.analysis.comparison.pairing import pair_names
from payloadbench.analysis.comparison.types import SchemaChange
from payloadbench.run import SchemaFiles

# difflib is quadratic at worst, and this runs while a page waits.
MOST_LINES = 20_000


def schema_changes(
    base: dict[str, SchemaFiles], head: dict[str, SchemaFiles]
) -> list[SchemaChange]:
    """Uploaded schemas first: the others only follow from them."""
    changes = []
    for format_id in [format_id for format_id in head if format_id in base]:
        before, after = base[format_id], head[format_id]
        renamed = pair_names(before.files, after.files)
        old = {renamed[path]: text for path, text in before.files.items()}
        for path in sorted({*old, *after.files}):
            old_text, new_text = old.get(path), after.files.get(path)
            if old_text != new_text:
                changes.append(
                    SchemaChange(
                        format=format_id,
                        path=path,
                        change=(
                            "added"
                            if old_text is None
                            else "removed"
                            if new_text is None
                            else "changed"
                        ),
                        uploaded="uploaded" in (before.origin, after.origin),
                        diff=_diff(path, old_text or "", new_text or ""),
                    )
                )
    return sorted(changes, key=lambda change: not change.uploaded)


def _diff(path: str, old: str, new: str) -> str:
    before, after = old.splitlines(), new.splitlines()
    if max(len(before), len(after)) > MOST_LINES:
        return f"Too long to compare: {len(before):,} lines before and {len(after):,} after."
    return "\n".join(unified_diff(before, after, f"base/{path}", f"head/{path}", lineterm=""))
