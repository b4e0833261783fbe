"""HTTP connections to addresses that users give. Import this late: aiohttp is slow to load."""

import socket
import ssl
from typing import Any

import aiohttp
from django.utils.encoding import iri_to_uri
from yarl import URL

from core.address_guard import require_permitted


def connector() -> aiohttp.TCPConnector:
    """A connector that raises `RefusedAddress` for a forbidden address. Do not follow redirects with it."""
    return aiohttp.TCPConnector(
        resolver=_GuardedResolver(), socket_factory=_guarded_socket, ssl=ssl.create_default_context()
    )


def as_typed(url: str) -> URL:
    """The URL with its %-escapes unchanged. aiohttp would rewrite them, and so break a signed URL."""
    return URL(iri_to_uri(url), encoded=True).with_host(URL(url).host or "")


class _GuardedResolver(aiohttp.ThreadedResolver):
    """Checks the very addresses that are connected to, so DNS cannot give the check another answer."""

    async def resolve(self, *arguments: Any, **options: Any) -> Any:
        found = await super().resolve(*arguments, **options)
        require_permitted(result["host"] for result in found)
        return found


def _guarded_socket(found: aiohttp.AddrInfoType) -> socket.socket:
    """Checks an IP address in a URL, for which aiohttp skips the resolver."""
    require_permitted([str(found[-1][0])])
    return socket.socket(*found[:3])
