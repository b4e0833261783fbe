from typing import Any
from urllib.parse import urlsplit

from django import template

from core.serving.lan import state
from core.web.links import is_loopback

register = template.Library()


@register.inclusion_tag("lan/reach_note.html")
def reach_note(url: str) -> dict[str, Any]:
    """What someone must know before they hand this address to another device."""
    return {"only_here": is_loopback(urlsplit(url).hostname or ""), "lan": bool(state.authority)}
