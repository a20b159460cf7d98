"""Caps on what one run may ask for. Each is set by `PAYLOADBENCH_<NAME>`."""

from typing import Literal

from pydantic import PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict

from payloadbench.errors import LimitError

MIB = 1024 * 1024

LimitName = Literal[
    "max_payload_bytes",
    "max_request_bytes",
    "max_values",
    "max_depth",
    "max_schema_files",
    "max_schema_bytes",
    "max_payloads",
    "max_endpoints",
    "max_sweep_points",
    "max_waiting_runs",
]


class Limits(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="PAYLOADBENCH_", env_ignore_empty=True, frozen=True
    )

    max_payload_bytes: PositiveInt = 64 * MIB
    max_request_bytes: PositiveInt = 256 * MIB
    max_values: PositiveInt = 5_000_000
    max_depth: PositiveInt = 200
    max_schema_files: PositiveInt = 1_000
    max_schema_bytes: PositiveInt = 16 * MIB
    max_payloads: PositiveInt = 20
    max_endpoints: PositiveInt = 200
    max_sweep_points: PositiveInt = 16
    max_waiting_runs: PositiveInt = 200

    def check(self, name: LimitName, amount: int, what: str) -> None:
        """Refuse `amount` if it is over the limit. `what` reads as in "The size of a.json"."""
        if amount > getattr(self, name):
            raise self.refusal(name, what)

    def refusal(self, name: LimitName, what: str) -> LimitError:
        unit = " bytes" if name.endswith("_bytes") else ""
        return LimitError(
            "Over a limit",
            f"{what} is over the limit of {getattr(self, name):,}{unit}. "
            f"The setting PAYLOADBENCH_{name.upper()} raises it.",
        )
