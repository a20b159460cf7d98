"""Asking git. A question that it cannot answer gives None."""

import os
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from payloadbench.errors import InputError


class Repository:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def top(self) -> Path | None:
        found = self._ask("rev-parse", "--show-toplevel")
        return Path(found) if found else None

    def branch(self) -> str | None:
        return self._ask("symbolic-ref", "--quiet", "--short", "HEAD")

    def commit(self, revision: str = "HEAD") -> str | None:
        return self._ask(
            "rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}"
        )

    def is_branch(self, name: str) -> bool:
        return any(self.commit(f"refs/{place}/{name}") for place in ("heads", "remotes"))

    def merge_base(self, revision: str) -> str | None:
        commit = self.commit(revision)
        return self._ask("merge-base", "HEAD", commit) if commit else None

    def first_parent(self) -> str | None:
        """Known even in a shallow clone, which lacks the parent itself."""
        lines = (self._ask("cat-file", "commit", "HEAD") or "").partition("\n\n")[0].splitlines()
        return next((line.split()[1] for line in lines if line.startswith("parent ")), None)

    def is_shallow(self) -> bool:
        return self._ask("rev-parse", "--is-shallow-repository") == "true"

    def fetch(self, commit: str, depth: str) -> bool:
        """From `origin`, by hash, so that no branch moves."""
        try:
            self._run("fetch", "--quiet", "--no-tags", depth, "--end-of-options", "origin", commit)
        except InputError:
            return False
        return True

    def has_changes(self, paths: Iterable[Path]) -> bool:
        """Only tracked files count: CI often generates its samples."""
        top = self.top()
        changed = self._ask("diff", "--name-only", "--no-relative", "-z", "HEAD", "--")
        if not top or not changed:
            return False
        return not {top / name for name in changed.split("\0")}.isdisjoint(map(Path.resolve, paths))

    def extract(self, commit: str, prefixes: Iterable[str], into: Path) -> None:
        """Write out part of a commit. A private index leaves the user's own untouched."""
        wanted = [f":(top,literal){prefix}" if prefix != "." else ":/" for prefix in prefixes]
        if not wanted:
            return
        with tempfile.TemporaryDirectory() as scratch:
            index = Path(scratch, "index")
            self._run("read-tree", commit, index=index)
            names = self._run("ls-files", "-z", "--", *wanted, index=index)
            write = ("checkout-index", "--force", f"--prefix={into}/", "-z", "--stdin")
            self._run(*write, index=index, feed=names)

    def _ask(self, *arguments: str) -> str | None:
        try:
            return os.fsdecode(self._run(*arguments)).strip() or None
        except (InputError, FileNotFoundError):
            return None

    def _run(self, *arguments: str, index: Path | None = None, feed: bytes = b"") -> bytes:
        finished = subprocess.run(
            ["git", *arguments],
            cwd=self._folder,
            env={**os.environ, "GIT_TERMINAL_PROMPT": "0"}
            | ({"GIT_INDEX_FILE": str(index)} if index else {}),
            input=feed,
            capture_output=True,
            check=False,
        )
        if finished.returncode:
            raise InputError(f"git {arguments[0]} failed", os.fsdecode(finished.stderr).strip())
        return finished.stdout
