"""The client's real address, behind a reverse proxy."""

import os
from functools import lru_cache
from ipaddress import IPv6Address, ip_address
from typing import Any

from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from talishar_site.hosting.guards import Application, Message, Receive, Send


class Forwarded:
    """uvicorn's reading of X-Forwarded-For, made to take and give only plain addresses."""

    def __init__(self, inner: Application) -> None:
        self.inner = inner
        trusted = os.environ.get("FORWARDED_ALLOW_IPS", "127.0.0.1,::1")
        trusted = ",".join(plain(each.strip()) or each for each in trusted.split(","))
        self.read_headers: Any = ProxyHeadersMiddleware(_nothing, trusted)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if client := scope.get("client"):
            peer = scope["client"] = (plain(client[0]), client[1])
            await self.read_headers(scope, receive, send)
            claimed, port = scope["client"]
            # Some proxies say "unknown".
            scope["client"] = (plain(claimed), port) if plain(claimed) else peer
        await self.inner(scope, receive, send)


@lru_cache(maxsize=1024)
def plain(address: str) -> str | None:
    """As Postgres stores it. With `--host ::`, an IPv4 peer has an IPv4-mapped IPv6 address."""
    try:
        parsed = ip_address(address.partition("%")[0])
    except ValueError:
        return None
    return str(parsed.ipv4_mapped or parsed) if isinstance(parsed, IPv6Address) else str(parsed)


async def _nothing(*_: Any) -> None:
    pass
