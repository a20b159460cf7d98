"""`./run bench [NAME...] [--smoke]`: each benchmark is a module here with `main(smoke)`."""

import argparse
import ast
import os
import platform
import subprocess
import sys
from pathlib import Path

from payloadbench_cli.setup import parts
from tests.support.stack import isolate_environment, temporary_home

_FOLDER = Path(__file__).parent


def find_benchmarks() -> dict[str, str]:
    """The first line of each benchmark's docstring, by name. Nothing is imported."""
    found = {}
    for path in sorted(_FOLDER.glob("[!_]*.py")):
        module = ast.parse(path.read_text())
        if any(isinstance(node, ast.FunctionDef) and node.name == "main" for node in module.body):
            found[path.stem] = (ast.get_docstring(module) or "").partition("\n")[0]
    return found


def run_one(name: str, smoke: bool) -> bool:
    """In a process of its own, so that no benchmark inherits another's heap or imports."""
    code = f"from benchmarks.{name} import main; main({smoke})"
    return subprocess.call([sys.executable, "-c", code], cwd=_FOLDER.parent) == 0


def main() -> int:
    known = find_benchmarks()
    parser = argparse.ArgumentParser(
        prog="./run bench",
        epilog="\n".join(f"{name:20}{summary}" for name, summary in known.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all")
    parser.add_argument(
        "--smoke", action="store_true", help="a tiny size, whose figures mean little"
    )
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in known]:
        parser.error(f"no benchmark is called {unknown[0]}; choose from {', '.join(known)}")

    isolate_environment()
    failed = []
    with temporary_home() as home:
        os.environ["PAYLOADBENCH_HOME"] = str(home)
        parts.set_up(*parts.worker_parts())
        print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
        for name in arguments.names or known:
            print(f"\n== {name} (load average {os.getloadavg()[0]:.1f}): {known[name]}", flush=True)
            if not run_one(name, arguments.smoke):
                failed.append(name)
    if failed:
        print(f"\nDid not finish: {', '.join(failed)}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
