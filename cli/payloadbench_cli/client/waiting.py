"""Following the server's work until it ends."""

import time

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from payloadbench.analysis.gate.types import Gate, GateRequest
from payloadbench.exports.text import printable
from payloadbench.run import ACTIVE, Run
from payloadbench_cli.client.server import Server
from payloadbench_cli.terminal import console


def finished(server: Server, run: Run) -> Run:
    columns = (BarColumn(), TaskProgressColumn(), TextColumn("{task.description}", markup=False))
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task, said = bar.add_task("", total=1), None
        while run.status in ACTIVE:
            server.check_deadline(run.url)
            if run.progress:
                if (stalled := run.progress.stalled) and stalled != said:
                    console.print(said := stalled, markup=False)
                left = run.progress.seconds_left
                label = printable(run.progress.label) + (f", {left:.0f} s left" if left else "")
                bar.update(task, completed=run.progress.fraction, description=label)
            # A log shows no bar, so it has no use for each step.
            after = run.version if console.is_terminal else None
            run = Run.model_validate_json(
                server.get(f"/runs/{run.id}", wait=10, after=after).content
            )
    return run


def decided(server: Server, run: Run, request: GateRequest) -> Gate:
    said = None
    while True:
        answer = server.post(f"/runs/{run.id}/gate", json=request.model_dump())
        gate = Gate.model_validate_json(answer.content)
        if gate.status != "pending":
            return gate
        if gate.summary != said:
            console.print(said := gate.summary)
        server.check_deadline(f"the gate of {run.url}")
        time.sleep(1)
