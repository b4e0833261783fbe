"""Which of the addresses that users give may be connected to."""

import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

# Clouds hand out a machine's credentials on link-local addresses, and a few on these.
METADATA = [ip_network("fd00:ec2::/32"), ip_network("fd20:ce::254"), ip_network("100.100.100.200")]
# IPv6 addresses that stand for the IPv4 address in their last 32 bits.
CARRYING_IPV4 = [ip_network(net) for net in ("::/96", "::ffff:0:0:0/96", "64:ff9b::/96", "64:ff9b:1::/48")]
# A name or an IP address, with no scheme, port or path.
HOST = re.compile(r"([\w-]{1,63}\.)*[\w-]{1,63}\.?|[0-9a-fA-F]*(:[0-9a-fA-F]*){2,7}", re.ASCII)


class RefusedAddress(Exception):
    pass


def permitted_addresses(host: str, port: int) -> list[str]:
    """Connect to one of these, so that a second answer for the name cannot slip past the check."""
    found = [str(address[0]) for *_kind, address in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    require_permitted(found)
    return found


def connect(host: str, port: int, timeout: float) -> socket.socket:
    found = permitted_addresses(host, port)
    for address in found[:-1]:
        with suppress(OSError):
            return socket.create_connection((address, port), timeout)
    return socket.create_connection((found[-1], port), timeout)


def require_permitted(addresses: Iterable[str]) -> None:
    if not all_permitted(addresses):
        raise RefusedAddress


def all_permitted(addresses: Iterable[str]) -> bool:
    """Loopback and private networks are permitted: that is where a self-hosted site's neighbours are."""
    return not any(_refused(meant) for text in addresses for meant in _meanings(ip_address(text)))


def _meanings(address: IPv4Address | IPv6Address) -> list[IPv4Address | IPv6Address]:
    if isinstance(address, IPv4Address):
        return [address]
    carried = IPv4Address(address.packed[-4:]) if any(address in net for net in CARRYING_IPV4) else None
    return [
        address,
        *filter(None, (address.ipv4_mapped, address.sixtofour, carried, *(address.teredo or ()))),
    ]


def _refused(address: IPv4Address | IPv6Address) -> bool:
    special = address.is_link_local or address.is_multicast or address.is_unspecified
    return special or any(address in network for network in METADATA)


def spelled_by(host: str) -> list[str]:
    """The system's own reading, which also takes octal, hexadecimal and one long number."""
    try:
        found = socket.getaddrinfo(host.partition("%")[0].rstrip("."), None, flags=socket.AI_NUMERICHOST)
    except (OSError, UnicodeError):
        return []
    return [str(address[0]) for *_kind, address in found]
