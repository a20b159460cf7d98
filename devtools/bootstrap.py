"""Brings the virtual environment in line with the lock, then becomes the command asked for.

It runs before anything is installed, so it uses only the standard library.
"""

import fcntl
import hashlib
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import urllib.request
import venv
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[1]
TASKS = ("test", "lint", "generate", "lock", "dev", "bench")
USAGE = """\
./run up                 serve everything at http://127.0.0.1:3000
./run test [ARGS]        run the tests; the arguments go to pytest
./run lint [CHECK...]    check style, types, imports and generated files
./run generate           write the generated files again
./run lock [--upgrade]   write the Python lock files again
./run dev                like `up`, reloading the pages and the API on each change
./run bench [NAME...]    run benchmarks; --smoke only tries them
./run COMMAND ...        any other command of the CLI; see ./run --help"""


def main(arguments: list[str]) -> NoReturn:
    if not arguments:
        print(USAGE)
        sys.exit(0)
    is_task = arguments[0] in TASKS
    folder = environment_folder()
    provide(folder, ROOT / "requirements" / ("dev.txt" if is_task else "runtime.txt"))
    python = str(folder / "bin" / "python")
    if is_task:
        os.chdir(ROOT)
        os.environ["PATH"] = os.pathsep.join([str(folder / "bin"), *os.get_exec_path()])
        os.execv(python, [python, "-m", "devtools", *arguments])
    os.execv(python, [python, "-P", "-m", "payloadbench_cli", *arguments])


def environment_folder() -> Path:
    """`.venv`, unless the checkout is someone else's."""
    own = ROOT / ".venv"
    if os.access(own if own.exists() else ROOT, os.W_OK):
        return own
    cache = os.environ.get("PAYLOADBENCH_CACHE") or os.environ.get("PAYLOADBENCH_HOME")
    parent = Path(cache).expanduser().resolve() if cache else Path.home() / ".cache/payloadbench"
    return parent / f"venv-{hashlib.sha256(bytes(ROOT)).hexdigest()[:8]}"


def provide(folder: Path, lock: Path) -> None:
    stamp = folder / f"installed-{lock.name}"
    inputs = lock.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    wanted = hashlib.sha256(inputs).hexdigest()
    python = folder / "bin" / "python"

    def is_current() -> bool:
        return is_intact(folder) and stamp.is_file() and stamp.read_text() == wanted

    if is_current():
        return
    folder.mkdir(parents=True, exist_ok=True)
    fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX)  # Held until the exec.
    if is_current():
        return
    print(f"Installing the Python packages into {folder} ...", file=sys.stderr, flush=True)
    if not is_intact(folder):
        venv.create(folder, clear=True, symlinks=True)
    install(python, lock)
    stamp.write_text(wanted)


def is_intact(folder: Path) -> bool:
    """Not so when the Python that it was made from has been removed, or replaced by another."""
    python = folder / "bin" / "python"
    version = re.search(r"\d+\.\d+$", python.resolve().name)
    packages = f"lib/python{version.group() if version else ''}*/site-packages"
    return python.exists() and any(folder.glob(packages))


def install(python: Path, lock: Path) -> None:
    steps = [
        ["--require-hashes", "--requirement", str(lock)],
        ["--no-deps", "--no-build-isolation", "--editable", str(ROOT)],
    ]
    # uv is several times quicker, but reads none of pip's settings, such as a company's index.
    uv = Path(shutil.which("uv") or python.with_name("uv"))
    if not uv.exists():
        pinned = python.parents[1] / "uv.txt"
        pinned.write_text(re.findall(r"(?m)^uv==.*\n(?: +--hash.*\n)+", lock.read_text())[0])
        succeeds([*pip_install(python), "--require-hashes", "--requirement", str(pinned)])
    # Sandboxed children cannot write bytecode, so it is compiled now.
    with_uv = [str(uv), "pip", "install", "--quiet", "--compile-bytecode", f"--python={python}"]
    if uv.exists() and all(succeeds([*with_uv, *step]) for step in steps):
        return
    if not all(succeeds([*pip_install(python), *step]) for step in steps):
        fail("The Python packages could not be installed; the cause is above.")


def pip_install(python: Path) -> list[str]:
    return [*find_pip(python), "install", "--quiet", "--disable-pip-version-check"]


def find_pip(python: Path) -> list[str]:
    """Debian and Ubuntu ship Python without `ensurepip`, and often without pip."""
    own = [str(python), "-m", "pip"]
    if succeeds([*own, "--version"], quiet=True):
        return own
    if succeeds([str(python), "-m", "ensurepip"], quiet=True):
        return own
    if (spec := importlib.util.find_spec("pip")) and spec.origin:
        return [str(python), str(Path(spec.origin).with_name("__main__.py"))]
    archive = python.with_name("pip.pyz")
    try:
        with urllib.request.urlopen("https://bootstrap.pypa.io/pip/pip.pyz", timeout=60) as reply:
            archive.write_bytes(reply.read())
    except OSError as error:
        fail(f"This Python has no pip, and fetching one failed ({error}). Install python3-venv.")
    return [str(python), str(archive)]


def succeeds(command: list[str], *, quiet: bool = False) -> bool:
    # Standard output is left to the command that follows, whose output may be piped.
    output = subprocess.DEVNULL if quiet else sys.stderr
    return subprocess.run(command, stdout=output, stderr=output).returncode == 0


def fail(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(2)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except OSError as error:
        fail(f"Cannot make the virtual environment: {error}")
    except KeyboardInterrupt:
        fail("Stopped before finishing.")
