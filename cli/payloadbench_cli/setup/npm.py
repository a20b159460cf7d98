"""The builds that npm makes: the pages and the JavaScript runner.

They run on a copy of the sources, since an installed wheel is not ours to write to.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from payloadbench import locations
from payloadbench_cli.locks import exclusive
from payloadbench_cli.setup import inputs
from payloadbench_cli.setup.builds import Build, Part
from payloadbench_cli.setup.commands import run_command
from payloadbench_cli.setup.toolchain import NODE
from payloadbench_cli.terminal import step

_WEB = "web"
_JS = "worker/runners/js"
_MANIFESTS = ("package.json", "package-lock.json", f"{_WEB}/package.json", f"{_JS}/package.json")


def _install_packages(folder: Path, lock: int) -> None:
    """Give the workspace in `folder` exactly the packages of the lock file."""
    stamp = folder / "node_modules" / ".payloadbench"
    wanted = inputs.digest(_MANIFESTS)
    if stamp.is_file() and stamp.read_text() == wanted:
        return
    # Development packages are asked for by name, since NODE_ENV=production would omit them.
    arguments = ["ci", "--include=dev", "--ignore-scripts", "--prefer-offline", "--loglevel=http"]
    run_npm("Installing the npm packages", arguments, folder, lock)
    stamp.write_text(wanted)


def run_npm(title: str, arguments: list[str], folder: Path, lock: int) -> None:
    env = {
        "npm_config_cache": str(locations.cache() / "downloads" / "npm"),
        "npm_config_audit": "false",
        "npm_config_fund": "false",
        "npm_config_update_notifier": "false",
        "NEXT_TELEMETRY_DISABLED": "1",
        "NODE_ENV": "production",
    }
    with step(title) as report:
        run_command(["npm", *arguments], folder=folder, lock=lock, report=report, env=env)


@contextmanager
def _built_package(title: str, package: str, sources: tuple[str, ...]) -> Iterator[Path]:
    workspace = locations.cache() / "workspace"
    with exclusive(workspace) as lock:
        for name in sources:
            inputs.remove_copy(workspace / name)
        inputs.copy((*_MANIFESTS, *sources), workspace)
        _install_packages(workspace, lock)
        run_npm(title, ["run", "build", "--workspace", package], workspace, lock)
        yield workspace / package


_WEB_SOURCES = (_WEB,)
_JS_SOURCES = (_JS, "protos")


def _make_web(output: Path) -> None:
    with _built_package("Building the pages", _WEB, _WEB_SOURCES) as package:
        shutil.move(package / ".next" / "standalone", output)
        shutil.move(package / ".next" / "static", output / _WEB / ".next" / "static")
        if (package / "public").is_dir():
            shutil.copytree(package / "public", output / _WEB / "public", dirs_exist_ok=True)


def _make_js_runner(output: Path) -> None:
    with _built_package("Building the JavaScript runner", _JS, _JS_SOURCES) as package:
        shutil.move(package / "dist", output)


WEB = Build("web", (*_MANIFESTS, *_WEB_SOURCES), _make_web)
JS_RUNNER = Build("js", (*_MANIFESTS, *_JS_SOURCES), _make_js_runner)
PART = Part((NODE,), (JS_RUNNER,))
