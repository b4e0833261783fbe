from typing import Any

from django import template
from django.utils.formats import number_format

register = template.Library()


@register.filter
def distance(value: float) -> str:
    """The methods' scales run from hundredths to thousands."""
    return number_format(f"{value:.0f}" if abs(value) >= 100 else f"{value:.3f}")


@register.inclusion_tag("recognition/distance.html")
def distance_bar(value: float | None, threshold: float) -> dict[str, Any]:
    """A distance as a number on a bar. The threshold is always at the middle, so that bars compare."""
    if value is None or threshold <= 0:
        return {"value": value}
    percent = round(min(max(value, 0) / threshold * 50, 100))
    return {"value": value, "threshold": threshold, "percent": percent, "within": value <= threshold}
