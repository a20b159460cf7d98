"""How a deployment is configured. Each field is set by `PAYLOADBENCH_<NAME>`, but the two URLs."""

import tempfile
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from payloadbench.limits import MIB, Limits


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="PAYLOADBENCH_", env_ignore_empty=True, populate_by_name=True, frozen=True
    )

    database_url: str = Field(default="", validation_alias="DATABASE_URL", repr=False)
    redis_url: str = Field(default="", validation_alias="REDIS_URL", repr=False)
    database_connections: PositiveInt = 10

    # The address in links. Without it, links take the address that the request came to.
    public_url: str | None = None
    # Set by `up` when it listens on loopback only: one of the conditions of local mode.
    local: bool = False
    # Reverse proxies in front of `web`, whose X-Forwarded-For entries are believed.
    proxies: NonNegativeInt = 0
    sign_in_days: PositiveInt = 30
    # Lets Prometheus read the metrics in server mode.
    metrics_token: str | None = Field(default=None, repr=False)
    # How many pushes one device link takes.
    device_link_pushes: PositiveInt = 1000
    retention_days: PositiveInt | None = None

    log_format: Literal["text", "json"] = "text"
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    # How many runs one worker prepares at once.
    prepare_slots: PositiveInt = 2
    prepare_seconds: PositiveFloat = 900
    # The time budget for one run in one runtime. Codecs too slow for it get fewer rounds.
    measure_seconds: PositiveFloat = 600
    child_memory_bytes: PositiveInt = 4096 * MIB
    sandbox: Literal["auto", "required", "off"] = "auto"
    # A task whose worker has been silent this long goes to another worker.
    lease_seconds: PositiveFloat = 20
    # Workers that share this file take turns to measure.
    measure_lock: Path = Path(tempfile.gettempdir()) / "payloadbench-measure.lock"

    limits: Limits = Field(default_factory=Limits)

    @field_validator("public_url")
    @classmethod
    def _origin_only(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.netloc or parts.path.strip("/"):
            raise ValueError("must be an address without a path, such as https://bench.example.com")
        return f"{parts.scheme}://{parts.netloc.lower()}"
