import pytest

from tests.support.stack import temporary_home


@pytest.fixture
def home():
    with temporary_home() as folder:
        yield folder
