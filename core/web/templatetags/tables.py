from typing import Any

from django import template
from django.template.loader import render_to_string

from core.web.paging import Page

register = template.Library()


@register.simple_block_tag(takes_context=True)
def table(
    context: Any, content: str, label: str, *headings: str, page: Page | None = None, kind: str = ""
) -> str:
    """A table that scrolls by keyboard, with its pager. Without `headings`, the block brings its own head."""
    parts = {"content": content, "label": label, "headings": headings, "page": page, "kind": kind}
    return render_to_string("table.html", parts, context.get("request"))
