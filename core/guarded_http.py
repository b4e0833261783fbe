"""HTTP connections to addresses that users give. Import this late: aiohttp is slow to load."""

import socket
import ssl
from typing import Any

import aiohttp
from django.utils.encoding import iri_to_uri
from yarl import URL

from core.address_guard import require_permitted


def connector() -> aiohttp.TCPConnector:
    """Its requests raise `RefusedAddress`. Do not let them follow redirects."""
    return aiohttp.TCPConnector(
        resolver=_GuardedResolver(), socket_factory=_guarded_socket, ssl=ssl.create_default_context()
    )


def as_typed(url: str) -> URL:
    """Escapes stay as they are, since some addresses carry a signature."""
    return URL(iri_to_uri(url), encoded=True).with_host(URL(url).host or "")


class _GuardedResolver(aiohttp.ThreadedResolver):
    """The connection is made to these very addresses, so a second answer for the name cannot slip past."""

    async def resolve(self, *arguments: Any, **options: Any) -> Any:
        found = await super().resolve(*arguments, **options)
        require_permitted(result["host"] for result in found)
        return found


def _guarded_socket(found: aiohttp.AddrInfoType) -> socket.socket:
    """An address that is written as a number is not given to the resolver."""
    require_permitted([str(found[-1][0])])
    return socket.socket(*found[:3])
