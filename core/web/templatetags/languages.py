from typing import Any

from django import template
from django.utils.translation import get_language

from core.web import languages

register = template.Library()


@register.inclusion_tag("language_switch.html", takes_context=True)
def language_switch(context: Any) -> dict[str, Any]:
    """The language menu. It is left out after a POST, since a link could not load that page again."""
    request = context.get("request")
    if not request or request.method != "GET":
        return {}
    query, links = request.GET.copy(), []
    for code, name in languages.choices(request):
        query["language"] = code
        links.append((code, name, query.urlencode()))
    return {"links": links, "current": languages.name_of(str(get_language()))}
