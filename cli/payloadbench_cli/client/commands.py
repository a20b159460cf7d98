"""The commands' flags. Their work is imported only when they run, so that start-up is quick.

Those that override payloadbench.toml are read from the context, by `flags`.
"""

from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option
from typer.core import TyperCommand

from payloadbench_cli.client import options as o

app = typer.Typer()


class _Splitting(TyperCommand):
    """`--split` alone means `--split endpoint`. Typer has no option whose value is optional."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        whole = [
            "--split=endpoint" if word == "--split" and after not in ("endpoint", "file") else word
            for word, after in pairwise([*args, ""])
        ]
        return super().parse_args(ctx, whole)


@app.command(cls=_Splitting)
def submit(
    context: typer.Context,
    files: o.Files = None,
    schema: o.Schemas = None,
    name: o.Name = None,
    message: o.Message = None,
    payload_path: o.PayloadPath = None,
    profile: o.Profile = None,
    codecs: o.Codecs = None,
    sweep: o.Sweep = None,
    sweep_path: o.SweepPath = None,
    maps: o.Maps = None,
    records: o.Records = None,
    read_paths: o.ReadPaths = None,
    split: o.Split = None,
    hosts: o.Hosts = None,
    routes: o.Routes = None,
    skip: o.Skip = None,
    time: o.Time = None,
    config: o.Config = None,
    travel: o.Travel = None,
    priority: o.Priority = None,
    baseline: o.Baseline = None,
    ask: o.Asks = None,
    branch: Annotated[str | None, Option(help="Default: from CI or git.")] = None,
    commit: Annotated[str | None, Option(help="Default: from CI or git.")] = None,
    base: Annotated[str | None, Option(help="Gate against this run.")] = None,
    base_branch: Annotated[
        str | None, Option(help="Gate against this branch. Default: a pull request's target.")
    ] = None,
    formats: o.Formats = None,
    compression: o.Compression = None,
    max_growth: o.MaxGrowth = None,
    budget: o.Budgets = None,
    max_time_growth: o.MaxTimeGrowth = None,
    max_memory_growth: o.MaxMemoryGrowth = None,
    allow_missing_baseline: o.AllowMissing = False,
    style: o.Format = "text",
    report: o.Reports = None,
    project: o.Project = None,
    url: o.Url = o.DEFAULT_URL,
    timeout: o.Timeout = 3600,
    breaking: o.Breaking = None,
    readers: o.Readers = None,
    delivery: o.Delivery = None,
    batch: o.Batch = None,
    key_bytes: o.KeyBytes = None,
    registry: o.Registry = False,
) -> None:
    """Run files on a server, print the results, and gate them against a baseline."""
    from payloadbench_cli.client import benchmarks, flags, output, submitting
    from payloadbench_cli.client.server import Server

    output.check_reports(report)
    settings, rules = flags.run_settings(context.params), flags.rule_settings(context.params)
    suite = benchmarks.load(files, schema, config, name, settings, rules)
    labels = submitting.Labels(project or suite.project, branch, commit, base, base_branch)
    question = flags.question(context.params)
    with Server(url, timeout) as server:
        outcomes = submitting.submit(server, suite, labels, question)
    raise typer.Exit(output.deliver(outcomes, style, report))


@app.command(cls=_Splitting)
def check(
    context: typer.Context,
    files: o.Files = None,
    base: Annotated[
        str | None,
        Option(
            help="A git revision. For a branch, its merge base with HEAD. "
            "Default: a pull request's target, else base_branch in payloadbench.toml."
        ),
    ] = None,
    schema: o.Schemas = None,
    name: o.Name = None,
    message: o.Message = None,
    payload_path: o.PayloadPath = None,
    split: o.Split = None,
    config: o.Config = None,
    formats: o.Formats = None,
    compression: o.Compression = None,
    max_growth: o.MaxGrowth = None,
    budget: o.Budgets = None,
    allow_missing_baseline: o.AllowMissing = False,
    style: o.Format = "text",
    report: o.Reports = None,
    breaking: o.Breaking = None,
    readers: o.Readers = None,
    delivery: o.Delivery = None,
    batch: o.Batch = None,
    key_bytes: o.KeyBytes = None,
    registry: o.Registry = False,
) -> None:
    """Gate the working tree against a git revision, with no server."""
    from payloadbench_cli.client import benchmarks, checking, flags, output

    output.check_reports(report)
    settings, rules = flags.run_settings(context.params), flags.rule_settings(context.params)
    suite = benchmarks.load(files, schema, config, name, settings, rules)
    raise typer.Exit(output.deliver(checking.check(suite, base), style, report))


@app.command()
def advise(
    context: typer.Context,
    files: o.Files = None,
    schema: o.Schemas = None,
    name: o.Name = None,
    message: o.Message = None,
    payload_path: o.PayloadPath = None,
    config: o.Config = None,
    delivery: Annotated[
        Literal["single", "dictionary", "stream", "kafka"],
        Option(help="Also give the savings when sent this way."),
    ] = "single",
    batch: Annotated[int | None, Option(help="Messages in a Kafka batch. Default: 100.")] = None,
    compression: Annotated[
        str | None, Option(help="Default: none for single, and otherwise zstd.")
    ] = None,
    paths: Annotated[
        list[str] | None,
        Option("--path", help="Take only this path's advice in a diff or file. Repeatable."),
    ] = None,
    write: Annotated[
        Path | None, Option(help="Write the tuned schemas to this folder. With . yours change.")
    ] = None,
    style: Annotated[
        Literal["text", "json", "markdown", "diff"], Option("--format", help="What to print.")
    ] = "text",
) -> None:
    """Find the types that would make your messages smaller, with no server."""
    from payloadbench.tuning.types import Sending
    from payloadbench_cli.client import advising, benchmarks, flags

    asked = {"delivery": delivery, "batch": batch, "compression": compression}
    sending = flags.validated(Sending, asked, "option")
    suite = benchmarks.load(files, schema, config, name, flags.run_settings(context.params), {})
    advising.advise_suite(suite, sending, paths, style, write)


@app.command()
def compare(
    context: typer.Context,
    base: Annotated[str, Argument(help="The baseline run's id or link.")],
    head: Annotated[str, Argument(help="The other run's id or link.")],
    formats: o.Formats = None,
    compression: o.Compression = None,
    max_growth: o.MaxGrowth = None,
    budget: o.Budgets = None,
    max_time_growth: o.MaxTimeGrowth = None,
    max_memory_growth: o.MaxMemoryGrowth = None,
    style: o.Format = "text",
    report: o.Reports = None,
    url: o.Url = o.DEFAULT_URL,
    timeout: o.Timeout = 3600,
    breaking: o.Breaking = None,
    readers: o.Readers = None,
    delivery: o.Delivery = None,
    batch: o.Batch = None,
    key_bytes: o.KeyBytes = None,
    registry: o.Registry = False,
) -> None:
    """Show what changed between two runs, and gate the second against the first."""
    from payloadbench_cli.client import flags, output, stored
    from payloadbench_cli.client.server import Server

    output.check_reports(report)
    rules = flags.rule_settings(context.params)
    with Server(url, timeout) as server:
        outcome = stored.compare(server, base, head, rules)
    raise typer.Exit(output.deliver([outcome], style, report))


@app.command()
def export(
    context: typer.Context,
    runs: Annotated[list[str], Argument(help="A run's id or link. Several give a comparison.")],
    kind: Annotated[
        Literal["html", "csv", "json", "markdown"] | None,
        Option("--format", help="Default: by the output's suffix, else markdown."),
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Default: print it.")] = None,
    travel: o.Travel = None,
    priority: o.Priority = None,
    baseline: o.Baseline = None,
    ask: o.Asks = None,
    url: o.Url = o.DEFAULT_URL,
) -> None:
    """Download a run's report."""
    from payloadbench_cli.client import flags, stored
    from payloadbench_cli.client.server import Server

    question = flags.question(context.params)
    with Server(url) as server:
        stored.export(server, runs, kind, output, question)


@app.command()
def deliveries(
    run: Annotated[str, Argument(help="A run's id or link.")],
    key_bytes: o.KeyBytes = None,
    registry: o.Registry = False,
    style: Annotated[Literal["text", "json", "markdown"], Option("--format")] = "text",
    url: o.Url = o.DEFAULT_URL,
    timeout: o.Timeout = 3600,
) -> None:
    """Show each format's bytes a message: alone, with a dictionary, in a stream and in Kafka."""
    from payloadbench_cli.client import delivered
    from payloadbench_cli.client.server import Server

    with Server(url, timeout) as server:
        delivered.show(server, run, style, key_bytes=key_bytes, registry=registry)


@app.command()
def dictionary(
    run: Annotated[str, Argument(help="A run's id or link.")],
    format_id: Annotated[str, Argument(metavar="FORMAT", help="Such as json or protobuf.")],
    output: Annotated[Path, Option("--output", "-o", help="The file to write.")],
    payload: Annotated[str | None, Option(help="Its name. Default: the first.")] = None,
    items: Annotated[int | None, Option(help="The sweep point.")] = None,
    url: o.Url = o.DEFAULT_URL,
    timeout: o.Timeout = 3600,
) -> None:
    """Download the zstd dictionary that was trained on a run's messages."""
    from payloadbench_cli.client import delivered
    from payloadbench_cli.client.server import Server

    with Server(url, timeout) as server:
        output.write_bytes(delivered.dictionary(server, run, format_id, payload, items))


@app.command("list")
def list_runs(
    search: Annotated[str | None, Argument(help="Words in the name, branch or commit.")] = None,
    branch: Annotated[str | None, Option(help="Only this branch's.")] = None,
    limit: Annotated[int, Option(min=1, help="How many, newest first.")] = 20,
    style: Annotated[Literal["text", "json", "markdown"], Option("--format")] = "text",
    project: o.Project = None,
    url: o.Url = o.DEFAULT_URL,
) -> None:
    """List runs."""
    from payloadbench_cli.client import stored
    from payloadbench_cli.client.server import Server

    with Server(url) as server:
        stored.list_runs(server, {"q": search, "branch": branch, "project": project}, limit, style)


@app.command("import")
def import_results(
    run: Annotated[str, Argument(help="The id or link of the run whose data was measured.")],
    file: Annotated[Path, Argument(help="The harness's result file. Its kind is detected.")],
    maps: Annotated[
        list[str] | None,
        Option("--map", help="'NAME => format=..,codec=..,metric=..'. NAME may be a glob."),
    ] = None,
    device: Annotated[str | None, Option(help="The device's name. Default: the file's.")] = None,
    emulator: Annotated[
        bool | None,
        Option(help="Whether it ran on an emulator or simulator. Default: what the file tells."),
    ] = None,
    accept_guesses: Annotated[
        bool, Option("--accept-guesses", help="Also use mappings guessed from names.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show the preview.")] = False,
    url: o.Url = o.DEFAULT_URL,
) -> None:
    """Add the results of another benchmark harness to a run."""
    from payloadbench_cli.client.importing import Wishes, import_file
    from payloadbench_cli.client.server import Server

    with Server(url) as server:
        import_file(
            server, run, file, Wishes(maps or [], device, accept_guesses, dry_run, emulator)
        )
