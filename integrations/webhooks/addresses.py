"""Which addresses a webhook may be sent to. Nothing here connects, or asks a name server."""

import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

# Clouds hand out a machine's credentials on link-local addresses, and a few on these.
METADATA = [ip_network("fd00:ec2::/32"), ip_network("fd20:ce::254"), ip_network("100.100.100.200")]
# IPv6 addresses that stand for the IPv4 address in their last 32 bits.
CARRYING_IPV4 = [ip_network(net) for net in ("::/96", "::ffff:0:0:0/96", "64:ff9b::/96", "64:ff9b:1::/48")]


def all_permitted(addresses: Iterable[str]) -> bool:
    """Loopback and private networks are permitted: that is where a self-hosted site's receivers are."""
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


def validate_url(url: str) -> None:
    """What can be told from the text. A name is judged by its addresses each time that it is used."""
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna").decode()
        well_formed = parts.scheme in ("http", "https") and host and parts.port != 0
    except ValueError:
        well_formed = False
    if not well_formed or not url.isprintable() or " " in url:
        raise ValidationError(_("Give an address that starts with https:// or http://."))
    if "@" in parts.netloc:
        raise ValidationError(
            _("The address cannot hold a user name or password. Check the signature instead.")
        )
    if not all_permitted(_spelled_by(host)):
        raise ValidationError(_("Link-local, multicast and cloud metadata addresses are refused."))


def _spelled_by(host: str) -> list[str]:
    """The system's own reading, which also takes octal, hexadecimal and one long number."""
    try:
        found = socket.getaddrinfo(host.partition("%")[0].rstrip("."), None, flags=socket.AI_NUMERICHOST)
    except (OSError, UnicodeError):
        return []
    return [str(address[0]) for *_kind, address in found]
