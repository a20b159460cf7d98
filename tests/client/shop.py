"""A small git repository with one message, set up as docs/ci.md describes."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

from payloadbench import locations
from tests.support.forks import run_command

ORDER = {
    "id": 70123,
    "customer": "customer-0042",
    "items": [{"sku": "KETTLE-01", "count": 2}, {"sku": "TEAPOT-BLUE-07", "count": 1}],
}
SCHEMA = """syntax = "proto3";
message Order {
  message Item { string sku = 1; int32 count = 2; }
  int64 id = 1;
  string customer = 2;
  repeated Item items = 3;
  %s
}
"""
GIFT_NOTE = "Happy birthday! Please wrap this and leave it by the back door."


def documented(page, language):
    """The code blocks of a page under docs/."""
    text = (locations.sources() / "docs" / page).read_text()
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


class Shop:
    def __init__(self, folder):
        self.folder = folder
        # Only what a run needs: the variables of the CI that runs these tests must not leak in.
        kept = {
            n: v for n, v in os.environ.items() if n.startswith(("PAYLOADBENCH_", "TMP", "LC_"))
        }
        self.env = kept | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(folder.parent),
            **{f"GIT_{who}_NAME": "Test" for who in ("AUTHOR", "COMMITTER")},
            **{f"GIT_{who}_EMAIL": "test@example.test" for who in ("AUTHOR", "COMMITTER")},
        }
        self.write("payloadbench.toml", documented("ci.md", "toml")[0])
        self.change()
        self.git("init", "--initial-branch=main")
        self.commit()

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def change(self, fields="", **values):
        self.write("proto/order.proto", SCHEMA % fields)
        self.write("samples/order.json", json.dumps(ORDER | values))

    def bloat(self):
        self.change("string gift_note = 5;", gift_note=GIFT_NOTE)

    def commit(self):
        self.git("add", ".")
        self.git("commit", "--allow-empty", "--message=Change")
        return self.git("rev-parse", "HEAD")

    def git(self, *arguments):
        return self.run("git", *arguments, exits=0).stdout.strip()

    def payloadbench(self, *arguments, exits, env=None, cwd="."):
        """A fork, for speed. `script` starts the installed command."""
        finished = run_command(arguments, self.folder / cwd, self.env | (env or {}))
        assert finished.returncode == exits, finished.stdout + finished.stderr
        return finished

    def result(self, *arguments, **options):
        """The one benchmark of the command's JSON."""
        printed = self.payloadbench(*arguments, "--format=json", **options).stdout
        (benchmark,) = json.loads(printed)["benchmarks"]
        return benchmark

    def script(self, text, **options):
        return self.run("bash", "-eo", "pipefail", "-c", text, **options)

    def run(self, *command, exits, env=None, cwd="."):
        finished = subprocess.run(
            command,
            cwd=self.folder / cwd,
            env=self.env | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        assert finished.returncode == exits, finished.stdout + finished.stderr
        return finished

    def action(self, *, exits, env, cwd=".", **inputs):
        """Run the GitHub Action's gate step, and return the job summary."""
        step = yaml.safe_load((locations.sources() / "action.yml").read_text())["runs"]["steps"][-1]
        variables = {
            name: inputs.get(re.search(r"inputs\.([\w-]+)", value)[1].replace("-", "_"), "")
            for name, value in step["env"].items()
        }
        temporary = self.folder.parent / "runner"
        temporary.mkdir(exist_ok=True)
        if not (temporary / "payloadbench").exists():
            (temporary / "payloadbench").symlink_to(sys.prefix)
        summary = temporary / "summary"
        summary.write_text("")
        runner = {"RUNNER_TEMP": str(temporary), "GITHUB_STEP_SUMMARY": str(summary)}
        self.script(step["run"], exits=exits, env=env | variables | runner, cwd=cwd)
        return summary.read_text()
