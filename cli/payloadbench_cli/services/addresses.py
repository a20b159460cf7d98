"""Hosts and ports to listen on."""

import errno
import http.client
import ipaddress
import socket
from dataclasses import dataclass

from payloadbench.errors import PayloadbenchError

_EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @property
    def is_loopback(self) -> bool:
        return ipaddress.ip_address(self.host).is_loopback

    @property
    def reachable_host(self) -> str:
        return _EVERY_INTERFACE.get(self.host, self.host)

    @property
    def url(self) -> str:
        host = self.reachable_host
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    def status_of(self, path: str) -> int | None:
        """The HTTP status with which it answers, if it does."""
        connection = http.client.HTTPConnection(self.reachable_host, self.port, timeout=30)
        try:
            connection.request("GET", path)
            return connection.getresponse().status
        except (OSError, http.client.HTTPException):
            return None
        finally:
            connection.close()


def free_address(host: str = "127.0.0.1", port: int = 0) -> Address:
    """Check that `host` and `port` can be listened on. Port 0 stands for any free one."""
    try:
        candidates = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, endpoint = min(candidates, key=lambda entry: entry[0] != socket.AF_INET)
        with socket.create_server(endpoint, family=family) as probe:
            return Address(*probe.getsockname()[:2])
    except (OSError, UnicodeError) as error:
        raise PayloadbenchError(f"Cannot listen on {host}:{port}", _advice(error, port)) from error


def _advice(error: OSError | UnicodeError, port: int) -> str:
    code = error.errno if isinstance(error, OSError) else None
    if code == errno.EADDRINUSE:
        return f"Port {port} is in use by another program. Choose another with --port."
    if code == errno.EACCES:
        return f"Only root may use port {port}. Choose one above 1023 with --port."
    return "That is not an address of this machine. Give --host 127.0.0.1, or 0.0.0.0 for all."
