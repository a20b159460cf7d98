"""The API, the worker and the web server. `up` and the single roles start them alike."""

import os
import shutil
import sys
from collections.abc import Mapping

from payloadbench import locations
from payloadbench_cli.services.addresses import Address
from payloadbench_cli.services.service import Service

HEALTH = "/api/v1/health"

# -P keeps the working directory's files from shadowing our imports.
_MODULE = [sys.executable, "-P", "-m"]
_SECRETS = ("DATABASE_URL", "REDIS_URL", "PAYLOADBENCH_METRICS_TOKEN", "PAYLOADBENCH_API_KEY")


def api(address: Address, env: Mapping[str, str]) -> Service:
    command = [
        *_MODULE,
        "uvicorn",
        "--factory",
        "payloadbench_api.main:create_app",
        f"--host={address.host}",
        f"--port={address.port}",
        # The API judges forwarded headers itself, and logs requests without their tokens.
        "--no-proxy-headers",
        "--no-access-log",
        # Longer than the web server keeps an idle connection, or it would reuse a closed one.
        "--timeout-keep-alive=75",
        # Progress streams never end by themselves.
        "--timeout-graceful-shutdown=3",
    ]
    return Service("api", command, _for_python(env), lambda: address.status_of(HEALTH) is not None)


def worker(env: Mapping[str, str], queues: tuple[str, ...] = ()) -> Service:
    return Service("worker", [*_MODULE, "payloadbench_worker", *queues], _for_python(env))


def web(address: Address, api_url: str) -> Service:
    server = locations.build_link("web").resolve() / "web" / "server.js"
    env = {name: value for name, value in os.environ.items() if name not in _SECRETS}
    env |= {
        "HOSTNAME": address.host,
        "PORT": str(address.port),
        "PAYLOADBENCH_API_URL": api_url,
        "NEXT_TELEMETRY_DISABLED": "1",
    }
    command = [shutil.which("node") or "node", str(server)]
    return Service("web", command, env, lambda: address.status_of(HEALTH) is not None)


def _for_python(env: Mapping[str, str]) -> dict[str, str]:
    """Children have another working directory, in which a relative folder would be lost."""
    return {
        **env,
        "PAYLOADBENCH_HOME": str(locations.home()),
        "PAYLOADBENCH_CACHE": str(locations.cache()),
        "PYTHONUNBUFFERED": "1",
    }
