"""Which branch and commit this is, and what it is to be merged into."""

import os

from payloadbench_cli.client.git import Repository

# GitHub, GitLab, Bitbucket, Buildkite, CircleCI and Jenkins. A pull request's names come first.
_BRANCH = (
    "GITHUB_HEAD_REF",
    "GITHUB_REF_NAME",
    "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME",
    "CI_COMMIT_REF_NAME",
    "BITBUCKET_BRANCH",
    "BUILDKITE_BRANCH",
    "CIRCLE_BRANCH",
    "CHANGE_BRANCH",
    "BRANCH_NAME",
)
_COMMIT = (
    "GITHUB_SHA",
    "CI_COMMIT_SHA",
    "BITBUCKET_COMMIT",
    "BUILDKITE_COMMIT",
    "CIRCLE_SHA1",
    "GIT_COMMIT",
)
_TARGET = (
    "GITHUB_BASE_REF",
    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
    "BITBUCKET_PR_DESTINATION_BRANCH",
    "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
    "CHANGE_TARGET",
)


def current_branch(repository: Repository) -> str | None:
    branch = _first_set(_BRANCH) or repository.branch()
    # A fork's own main must not become the baseline of ours.
    return f"fork/{branch}" if branch and branch == pull_request_target() else branch


def current_commit(repository: Repository) -> str | None:
    return repository.commit() or _first_set(_COMMIT)


def pull_request_target() -> str | None:
    return _first_set(_TARGET)


def merge_base(repository: Repository, branch: str) -> str | None:
    found = repository.merge_base(f"origin/{branch}") or repository.merge_base(branch)
    return found or told_merge_base(repository, branch)


def told_merge_base(repository: Repository, branch: str) -> str | None:
    """What CI says of it, for a shallow clone. The clone may lack that commit."""
    if branch != pull_request_target():
        return None
    # GitHub checks out a merge whose first parent is on the target.
    on_merge = os.environ.get("GITHUB_REF", "").endswith("/merge")
    if on_merge and os.environ.get("GITHUB_SHA") == repository.commit():
        return repository.first_parent()
    return os.environ.get("CI_MERGE_REQUEST_DIFF_BASE_SHA") or None


def _first_set(names: tuple[str, ...]) -> str | None:
    return next(filter(None, map(os.environ.get, names)), None)
