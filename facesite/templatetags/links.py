from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from django import template

from facesite.lan import state

register = template.Library()


@register.inclusion_tag("lan/reach_note.html")
def reach_note(url: str) -> dict[str, Any]:
    """What someone must know before they hand this address to another device."""
    return {"only_here": _is_loopback(urlsplit(url).hostname or ""), "lan": bool(state.authority)}


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
