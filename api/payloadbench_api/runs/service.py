"""Turning a request into a queued run."""

from sqlalchemy.orm import Session

from payloadbench.errors import InputError
from payloadbench.limits import Limits
from payloadbench.model.read_paths import parse_path
from payloadbench.results import RunOptions
from payloadbench.store import runs, workers
from payloadbench.store.runs import InputFile, NewRun
from payloadbench_api.access.callers import Caller
from payloadbench_api.runs.file_names import with_distinct_names
from payloadbench_api.runs.schemas import RerunFields, RunFields
from payloadbench_api.runs.uploads import Form, check_file_counts


def plan_run(session: Session, caller: Caller, form: Form) -> NewRun:
    fields = form.fields(RunFields)
    return NewRun(
        project_id=caller.project_to_file_in(session, fields.project),
        files=_edits_last(with_distinct_names(form.files)),
        options=fields.options(RunOptions()),
        kind="preview" if fields.preview else "listed",
        name=fields.name,
        branch=fields.branch,
        commit=fields.commit,
    )


def plan_rerun(session: Session, caller: Caller, run_id: str, form: Form) -> NewRun:
    fields = form.fields(RerunFields)
    old = runs.get_run(session, run_id)
    old_files = runs.input_files(session, run_id)
    old_options = RunOptions.model_validate(old.options)
    if old.kind == "preview":
        old_options.profile = RunOptions().profile
    files = _merge_files(old_files, with_distinct_names(form.files), fields.drop_schema)
    options = fields.options(old_options)
    if options.message != old_options.message:
        # The old edits were made for another root type.
        files = [file for file in files if file.kind != "edit" or file not in old_files]
    # Edited inputs are no longer that commit's, and must not become its branch's baseline.
    reading = {"message", "split", "hosts", "routes", "skip"}
    same = files == old_files and all(
        getattr(options, k) == getattr(old_options, k) for k in reading
    )
    inherited = {
        "name": old.name if old.named else None,
        "branch": old.branch if same else None,
        "commit": old.commit if same else None,
    }
    labels = inherited | fields.model_dump(include=set(inherited), exclude_unset=True)
    return NewRun(
        project_id=caller.project_to_file_in(session, fields.project or old.project_id),
        files=files,
        options=options,
        kind="preview" if fields.preview else "listed",
        name=labels["name"],
        branch=labels["branch"],
        commit=labels["commit"],
        example=old.example if same else None,
        rerun_of=None if old.kind == "preview" else old.id,
    )


def submit(session: Session, new: NewRun, limits: Limits, idempotency_key: str | None) -> str:
    if all(file.kind == "edit" for file in new.files):
        raise InputError("There is nothing to measure", "Send a payload, a schema, or both.")
    check_file_counts(list(new.files), limits)
    limits.check("max_sweep_points", len(new.options.sweep), "The number of sweep points")
    if new.options.split and new.options.sweep:
        raise InputError("A split run has no sweep", "Split first, then rerun an endpoint with it.")
    if new.options.split and new.options.read_paths:
        raise InputError(
            "A split run has no partial read", "Split first, then choose an endpoint's fields."
        )
    for path in new.options.read_paths:
        parse_path(path)
    if new.options.profile != "size":
        check_codecs(session, new.options.codecs)
    return runs.create_run(session, new, limits, idempotency_key).id


def check_codecs(session: Session, patterns: list[str]) -> None:
    """While no worker is up, nobody can tell, and the run is accepted."""
    available = workers.available_codecs(session)
    if available and not workers.matching(available, patterns):
        raise InputError(
            "No such codec",
            f"Nothing matches {', '.join(patterns)}. "
            f"The workers have {', '.join(codec.id for codec in available)}.",
        )


def _merge_files(old: list[InputFile], sent: list[InputFile], drop: list[str]) -> list[InputFile]:
    """A file that is sent takes the place of the one with its name, or else is added."""
    schema_names = {file.name for file in old if file.kind == "schema"}
    if unknown := sorted(set(drop) - schema_names - {"*"}):
        raise InputError("No such schema file", f"The run has no schema file {unknown[0]!r}.")
    dropped = schema_names if "*" in drop else set(drop)
    # Edits are changes to the old schemas, and go with them.
    same = not drop and all(file.kind != "schema" for file in sent)
    replacing = {(file.kind, file.name): file for file in sent}
    kept = [
        replacing.pop((file.kind, file.name), file)
        for file in old
        if file.kind == "payload" or (file.name not in dropped if file.kind == "schema" else same)
    ]
    return _edits_last([*kept, *replacing.values()])


def _edits_last(files: list[InputFile]) -> list[InputFile]:
    """A run's `files` leave edits out, and are downloaded by their place."""
    return sorted(files, key=lambda file: file.kind == "edit")
