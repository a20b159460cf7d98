import pytest

from payloadbench_worker.runtimes.registry import RUNTIMES
from tests.support.pace import hurry


@pytest.fixture(scope="session")
def go(optional_runtime):
    optional_runtime("go")
    return RUNTIMES["go"]


@pytest.fixture(scope="session")
def ruby(optional_runtime):
    optional_runtime("ruby")
    return RUNTIMES["ruby"]


@pytest.fixture(scope="session")
def rust(optional_runtime):
    optional_runtime("rust")
    return hurry(RUNTIMES["rust"])
