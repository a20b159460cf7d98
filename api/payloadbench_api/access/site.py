"""Where a request came from and which mode serves it, read through `web`'s forwarded headers."""

from dataclasses import dataclass
from ipaddress import IPv6Address, ip_address
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, Request

from payloadbench.settings import Settings
from payloadbench.store.accounts import accounts_exist
from payloadbench_api.context import Config, Db
from payloadbench_api.problems import ForbiddenError

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


@dataclass(frozen=True)
class Site:
    # Links start with this.
    url: str
    # Local mode: no sign-in.
    local: bool
    client_address: str

    @property
    def reachable_only_here(self) -> bool:
        return _is_loopback(_host_name(self.url))


def _site(request: Request, settings: Config, db: Db) -> Site:
    local = _may_be_local(settings)
    if local:
        with db.begin() as session:
            local = not accounts_exist(session)
    addresses = _addresses(request)
    client = addresses[max(0, len(addresses) - 1 - settings.proxies)] if addresses else ""
    return Site(settings.public_url or _own_origin(request), local, client)


CurrentSite = Annotated[Site, Depends(_site)]


def refuse_foreign(request: Request, settings: Config, db: Db) -> None:
    """Applies to every route. It asks the database only about requests that it might refuse."""
    origin = request.headers.get("origin")
    cross_origin = origin is not None and not _is_own(origin, request, settings)
    if _may_be_local(settings) and (cause := _foreign_cause(request, cross_origin)):
        with db.begin() as session:
            if not accounts_exist(session):
                raise ForbiddenError(
                    "Local mode serves only this computer",
                    f"{cause} To serve others, start with --host or set PAYLOADBENCH_PUBLIC_URL.",
                )
    by_browser = "authorization" not in request.headers
    if cross_origin and by_browser and request.method not in SAFE_METHODS:
        raise ForbiddenError(
            "The request came from another site",
            "Its Origin is not this server. Behind a proxy, set PAYLOADBENCH_PUBLIC_URL.",
        )


def _may_be_local(settings: Settings) -> bool:
    return settings.local and settings.public_url is None


def _foreign_cause(request: Request, cross_origin: bool) -> str | None:
    hosts = [*_entries(request, "host"), *_entries(request, "x-forwarded-host")]
    if not all(_is_loopback(_host_name(f"//{host}")) for host in hosts):
        return "The request's Host is not this computer."
    if cross_origin:
        return "The request's Origin is another site."
    claimed = [*_addresses(request), *_entries(request, "x-real-ip")]
    if "forwarded" in request.headers or not all(map(_is_loopback, claimed)):
        return "The request was forwarded from another address."
    return None


def _is_own(origin: str, request: Request, settings: Settings) -> bool:
    # By host and port alone: a proxy that ends TLS may not say so.
    host = origin.partition("://")[2].lower()
    return origin == settings.public_url or host == _own_origin(request).partition("://")[2]


def _own_origin(request: Request) -> str:
    hosts = _entries(request, "x-forwarded-host") or _entries(request, "host") or ["localhost"]
    secure = "https" in _entries(request, "x-forwarded-proto")
    return f"{'https' if secure else 'http'}://{hosts[0].lower()}"


def _addresses(request: Request) -> list[str]:
    """The last is the one that connected to `web`. Those before it are what that one claims."""
    peer = [request.client.host] if request.client else []
    return _entries(request, "x-forwarded-for") or peer


def _entries(request: Request, header: str) -> list[str]:
    entries = ",".join(request.headers.getlist(header)).split(",")
    return [entry.strip() for entry in entries if entry.strip()]


def _host_name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    mapped = address.ipv4_mapped if isinstance(address, IPv6Address) else None
    return (mapped or address).is_loopback
