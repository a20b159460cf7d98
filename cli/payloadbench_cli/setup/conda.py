"""Install conda-forge packages: `python -m payloadbench_cli.setup.conda PREFIX CACHE SPEC...`.

This is a process of its own so that rattler's threads do not live on in the supervisor.
"""

import asyncio
import os
import sys
from pathlib import Path

import rattler
from rattler.install import InstallerReporter


class _Counter(InstallerReporter):
    total = 0
    done = 0

    def on_transaction_start(self, total_operations: int) -> None:
        self.total = total_operations
        print(f"downloading {self.total} packages", flush=True)

    def on_transaction_operation_complete(self, operation: int) -> None:
        self.done += 1
        print(f"{self.done} of {self.total} packages", flush=True)


async def install(prefix: Path, cache: Path, specs: list[str]) -> None:
    channel = os.environ.get("PAYLOADBENCH_CONDA_CHANNEL") or "conda-forge"
    print(f"reading the index of {channel}", flush=True)
    records = await rattler.solve(
        [channel],
        specs,
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    counter = _Counter()  # type: ignore[abstract]  # The other callbacks do nothing.
    await rattler.install(records, prefix, cache_dir=cache / "packages", reporter=counter)


if __name__ == "__main__":
    try:
        asyncio.run(install(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
    except Exception as error:  # rattler's exceptions share no narrower base.
        print(error, flush=True)
        os._exit(1)
    # rattler's threads can still be calling into Python while the interpreter shuts down.
    os._exit(0)
