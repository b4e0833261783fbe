from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe


def many_cells(template: str, **context: Any) -> SafeString:
    """Part of a page from `templates/jinja2`. Over thousands of cells, Django's templates are too slow."""
    return mark_safe(render_to_string(f"attendance/{template}", context, using="jinja2"))
