from typing import Any
from urllib.parse import urlsplit

from django import template

from core.web import reach
from core.web.links import is_loopback

register = template.Library()


@register.inclusion_tag("lan/reach_note.html")
def reach_note(url: str) -> dict[str, Any]:
    """What someone must know before they hand this address to another device."""
    return {"only_here": is_loopback(urlsplit(url).hostname or ""), "lan": bool(reach.current.lan_url)}
