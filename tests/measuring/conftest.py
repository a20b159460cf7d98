import pytest

from payloadbench_cli.setup.parts import OPTIONAL_RUNTIMES
from payloadbench_worker.runtimes.registry import RUNTIMES
from tests.support.pace import hurry

# The fixture that builds a runtime's runner, for those that need building.
BUILDS = {"node": "js_runner"}


@pytest.fixture(scope="session", params=RUNTIMES)
def runtime(request, optional_runtime):
    """A test that asks for this runs once for each registered runtime."""
    if request.param in BUILDS:
        request.getfixturevalue(BUILDS[request.param])
    if request.param in OPTIONAL_RUNTIMES:
        optional_runtime(request.param)
    found = RUNTIMES[request.param]
    if found.version() is None:
        pytest.skip(f"The {found.id} runtime is not installed")
    return hurry(found)
