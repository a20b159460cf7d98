"""Debian's Firefox and WebKitGTK under WebDriver. Playwright drives only its own builds of them."""

import shutil
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from payloadbench_cli.services.addresses import free_address
from payloadbench_cli.setup import toolchain
from tests.support import debian
from tests.support.stack import Program, eventually, temporary_home

GECKODRIVER = toolchain.Tool("geckodriver", ("geckodriver 0.37.*",), "geckodriver")


class Tab:
    def __init__(self, client, capabilities):
        self._client, self._session = client, "/session"
        wanted = {"capabilities": {"alwaysMatch": capabilities}}
        self._session += f"/{self._send('', wanted)['sessionId']}"

    def goto(self, url):
        self._send("/url", {"url": url})

    def run(self, script):
        return self._send("/execute/sync", {"script": script, "args": []})

    def text(self):
        return self.run("return document.body.innerText")

    def click(self, xpath):
        """Waits for the element, as Playwright would."""
        query = {"using": "xpath", "value": xpath}
        [element] = eventually(lambda: self._send("/elements", query), xpath)[0].values()
        self._send(f"/element/{element}/click", {})

    def close(self):
        self._client.delete(self._session)

    def _send(self, path, body):
        reply = self._client.post(self._session + path, json=body)
        assert reply.is_success, reply.text
        return reply.json()["value"]


@contextmanager
def open_tab(engine):
    """`engine` is "firefox" or "webkit". Skips the test where that cannot be installed."""
    address = free_address()
    with ExitStack() as resources:
        env = {"HOME": str(resources.enter_context(temporary_home()))}
        if engine == "firefox":
            binary = _obtain("firefox-esr", "firefox-esr")
            toolchain.provide(GECKODRIVER)
            command = ["geckodriver", "--websocket-port=0"]
            capabilities = {"moz:firefoxOptions": {"binary": binary, "args": ["-headless"]}}
        else:
            command, capabilities = [_obtain("WebKitWebDriver", "webkit2gtk-driver")], {}
            env["DISPLAY"] = _display(resources)
        driver = resources.enter_context(Program([f"--port={address.port}"], env, command))
        client = httpx.Client(base_url=address.url, timeout=300, trust_env=False)
        resources.enter_context(client)
        driver.wait_until(lambda: _answers(client), "the driver answered")
        tab = Tab(client, capabilities)
        resources.callback(tab.close)
        yield tab


def _display(resources):
    """WebKitGTK has no headless mode."""
    screen = Program(["-displayfd", "1", "-nolisten", "tcp"], {}, [_obtain("Xvfb", "xvfb")])
    resources.enter_context(screen)
    numbers = screen.wait_until(
        lambda: list(filter(str.isdigit, screen.output().splitlines())), "Xvfb was ready"
    )
    return f":{numbers[0]}"


def _obtain(program, package):
    if not shutil.which(program):
        debian.install(package)
    return shutil.which(program) or pytest.skip(f"{program} is not installed (Debian: {package})")


def _answers(client):
    try:
        return client.get("/status").is_success
    except httpx.TransportError:
        return False
