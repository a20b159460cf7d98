"""How large a codec's library is with its dependencies, in the form in which its runtime ships."""

import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, distribution

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from payloadbench import locations
from payloadbench_worker.runtimes.base import Codec
from payloadbench_worker.runtimes.builds import build_folder
from payloadbench_worker.runtimes.go import toolbox
from payloadbench_worker.runtimes.js import catalog as js_catalog


def _name(codec: Codec) -> str:
    return codec.id.partition("/")[2]


def _python(codec: Codec) -> int:
    pending = [codec.library, *(module.partition(".")[0] for module in codec.modules)]
    sizes: dict[str, int] = {}
    for name in pending:
        if name in sys.stdlib_module_names or canonicalize_name(name) in sizes:
            continue
        # A module need not have its package's name.
        with suppress(PackageNotFoundError):
            package = distribution(name)
            files = [file for file in package.files or () if file.suffix != ".pyc"]
            sizes[canonicalize_name(name)] = sum(file.size or 0 for file in files)
            needs = map(Requirement, package.requires or ())
            pending += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    return sum(sizes.values())


def _node(codec: Codec) -> int:
    if js_catalog.CODECS[_name(codec)].package is None:
        return 0
    return (build_folder("js") / "browser" / f"{_name(codec)}.js").stat().st_size


def _jvm(codec: Codec) -> int:
    return sum((build_folder("jvm") / "lib" / jar).stat().st_size for jar in codec.modules)


def _go(codec: Codec) -> int:
    library = _name(codec).partition("-")[0]
    full, empty = (toolbox.executable(f"weigh-{name}").stat() for name in (library, "nothing"))
    return full.st_size - empty.st_size


def _ruby(codec: Codec) -> int:
    script = locations.build_link("ruby") / "weigh.rb"
    return int(subprocess.check_output(["ruby", script, *codec.modules]))


# By runtime: what is counted, and how.
SCALES: dict[str, tuple[str, Callable[[Codec], int]]] = {
    "python": ("installed packages", _python),
    "node": ("a minified bundle for browsers", _node),
    "jvm": ("jars, before any shrinking", _jvm),
    "go": ("growth of a stripped executable", _go),
    "ruby": ("files loaded beyond the standard library", _ruby),
}
