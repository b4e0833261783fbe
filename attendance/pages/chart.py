"""The bars of the hours chart."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from math import ceil
from typing import Any, NamedTuple

from attendance.reports.sheets import Sheet, decimal_hours
from attendance.reports.timesheets import Period
from core.local_time import dates

MOST_DAILY_BARS = 62
MOST_LABELS = 7


class Bar(NamedTuple):
    """Lengths are percentages of the plot, so that it fills any width while its text keeps its size."""

    day: date
    hours: Decimal
    x: str
    middle: str
    y: str
    height: str
    labelled: bool


def hours_chart(period: Period, sheets: Iterable[Sheet]) -> dict[str, Any] | None:
    days = dates(period.first, period.last)
    weekly = len(days) > MOST_DAILY_BARS
    bar_of = {day: max(period.settings.week_of(day), period.first) if weekly else day for day in days}
    minutes = Counter(dict.fromkeys(bar_of.values(), 0))
    for sheet in sheets:
        for when, day in sheet.days.items():
            minutes[bar_of[when]] += day.minutes
    if len(days) == 1 or not minutes.total():
        return None
    top = _round_up(max(minutes.values()) / 60)
    step, every = 100 / len(minutes), ceil(len(minutes) / MOST_LABELS)
    bars = []
    for index, (when, total) in enumerate(minutes.items()):
        height = 100 * total / 60 / top
        lengths = (step * (index + 0.15), step * (index + 0.5), 100 - height, height)
        x, middle, y, tall = (f"{length:.2f}%" for length in lengths)
        bars.append(Bar(when, decimal_hours(total), x, middle, y, tall, index % every == every // 2))
    return {"bars": bars, "width": f"{step * 0.7:.2f}%", "ticks": [top, top // 2, 0], "weekly": weekly}


def _round_up(hours: float) -> int:
    """The top of the scale: a round number with a round half, such as 8 for 7.5 or 40 for 31."""
    unit = 1
    while hours > 10 * unit:
        unit *= 10
    return next(top for top in range(2 * unit, 11 * unit, 2 * unit) if top >= hours)
