"""Taking pieces of advice: the schemas' new text, and the diff to it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from difflib import unified_diff

from payloadbench.errors import InputError
from payloadbench.model.paths import listed
from payloadbench.tuning.types import Edit, Source, StoredAdvice, TunedFile


def edited(texts: Mapping[str, str], edits: Iterable[Edit]) -> dict[str, str]:
    """The files that change. Pieces may share an edit, such as a declaration that both need."""
    parts: dict[str, list[str]] = {}
    ends: dict[str, int] = {}
    used: Counter[tuple[str, int]] = Counter()
    for edit in sorted(dict.fromkeys(edits), key=lambda edit: (edit.start, edit.end)):
        before = texts[edit.file][ends.get(edit.file, 0) : edit.start]
        parts.setdefault(edit.file, []).extend((before, edit.text))
        if edit.counter:
            parts[edit.file].append(str(edit.counter[1] + used[edit.counter]))
            used[edit.counter] += 1
        ends[edit.file] = edit.end
    return {file: "".join(parts[file]) + texts[file][end:] for file, end in ends.items()}


def tuned_files(advice: StoredAdvice, paths: Collection[str] | None = None) -> list[TunedFile]:
    """With the advice at these paths, in every language. Default: all of it."""
    known = {path for plan in advice.plans.values() for each in plan.pieces for path in each.paths}
    wanted = known if paths is None else set(paths)
    if unknown := sorted(wanted - known):
        there = f" There is for {listed(sorted(known))}." if known else ""
        raise InputError("No such advice", f"There is no advice for {listed(unknown)}.{there}")
    files = []
    for language, plan in advice.plans.items():
        edits = [edit for each in plan.pieces if wanted & {*each.paths} for edit in each.edits]
        texts = {path: source.text for path, source in plan.sources.items()}
        for path, text in edited(texts, edits).items():
            source = plan.sources[path]
            diff = _diff(
                source.name, _as_saved(source, source.text), new := _as_saved(source, text)
            )
            files.append(
                TunedFile(
                    language=language,
                    path=path,
                    name=source.name,
                    uploaded=source.uploaded,
                    text=new,
                    diff=diff,
                )
            )
    return files


def _as_saved(source: Source, text: str) -> str:
    return "\ufeff" * source.has_bom + text.replace("\n", source.line_end)


def _diff(name: str, old: str, new: str) -> str:
    # Unlike `splitlines`, git ends a line only at a line feed.
    before, after = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (old, new))
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
        for line in unified_diff(before, after, f"a/{name}", f"b/{name}")
    )
