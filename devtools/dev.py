"""`./run dev`: `up`, with an API and pages that reload."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NoReturn

from devtools import ROOT
from payloadbench_cli.services import application
from payloadbench_cli.services.addresses import Address
from payloadbench_cli.services.service import Service
from payloadbench_cli.setup.parts import Part
from payloadbench_cli.up import Options, up


def serve(host: str, port: int) -> NoReturn:
    up(Options(host, port, api_service=_api, web_service=_web, web_part=Part(())))


def _api(address: Address, env: Mapping[str, str]) -> Service:
    service = application.api(address, env)
    watched = [f"--reload-dir={ROOT / folder}" for folder in ("api", "core")]
    return replace(service, command=[*service.command, "--reload", *watched])


def _web(address: Address, api_url: str) -> Service:
    program = ROOT / "node_modules" / ".bin" / "next"
    command = [str(program), "dev", str(ROOT / "web"), f"--hostname={address.host}"]
    return replace(application.web(address, api_url), command=command)
