import pytest

from tests.client.shop import Shop
from tests.support.api import join


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path / "shop")


@pytest.fixture(scope="module")
def team(light_stack):
    """A stack in server mode, whose client is signed in as the administrator."""
    with light_stack(env={"PAYLOADBENCH_PUBLIC_URL": "{url}"}) as stack:
        stack.client.close()
        stack.client = join(stack, stack.setup_url, "admin@example.test")
        yield stack


@pytest.fixture
def connected_shop(shop, team, tmp_path):
    """The shop's repository, with the key of a new project."""
    project = team.client.post("/api/v1/projects", json={"name": tmp_path.name}).json()
    key = team.client.post(f"/api/v1/projects/{project['id']}/keys", json={"name": "ci"}).json()
    shop.env |= {"PAYLOADBENCH_URL": team.url, "PAYLOADBENCH_API_KEY": key["key"]}
    return shop
