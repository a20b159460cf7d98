import pytest

from tests.support.api import ORDER, run_to_end


@pytest.fixture
def run(stack):
    """A finished run of one payload, with sizes only."""
    return run_to_end(stack.client, {"order.json": ORDER})
