import pytest

from payloadbench_worker.runtimes.registry import RUNTIMES
from tests.support.stack import running_stack


@pytest.fixture(scope="session")
def jvm(optional_runtime):
    optional_runtime("jvm")
    return RUNTIMES["jvm"]


@pytest.fixture(scope="session")
def jvm_stack(jvm):
    with running_stack(env={"PAYLOADBENCH_RUNTIMES": "jvm"}) as running:
        yield running
