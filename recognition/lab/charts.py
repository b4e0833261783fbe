"""Line charts, as the geometry that `lab/chart.html` draws in SVG."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.utils.formats import number_format

LEFT, RIGHT, TOP, BOTTOM = 40, 388, 12, 190  # of the plot, in a 400 x 232 picture


@dataclass(frozen=True)
class Line:
    label: str
    points: Sequence[tuple[float, float]]
    style: str  # a class in lab.css
    dots: bool = False


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    x_ticks: Sequence[float]  # the first and last bound the plot
    y_ticks: Sequence[float]
    lines: Sequence[Line]
    marks: Sequence[tuple[float, bool]] = ()  # upright rules: where, and whether it is the chosen one
    y_unit: str = ""

    # Coordinates are text, so that no language's decimal comma reaches the SVG.
    @cached_property
    def columns(self) -> list[tuple[str, str]]:
        return [(self._x(tick), number_format(f"{tick:g}")) for tick in self.x_ticks]

    @cached_property
    def rows(self) -> list[tuple[str, str]]:
        return [(self._y(tick), number_format(f"{tick:g}") + self.y_unit) for tick in self.y_ticks]

    @cached_property
    def paths(self) -> list[tuple[Line, list[tuple[str, str]]]]:
        return [(line, [(self._x(x), self._y(y)) for x, y in line.points]) for line in self.lines]

    @cached_property
    def rules(self) -> list[tuple[str, bool]]:
        return [(self._x(x), chosen) for x, chosen in self.marks]

    def _x(self, value: float) -> str:
        return f"{np.interp(value, [self.x_ticks[0], self.x_ticks[-1]], [LEFT, RIGHT]):.1f}"

    def _y(self, value: float) -> str:
        return f"{np.interp(value, [self.y_ticks[0], self.y_ticks[-1]], [BOTTOM, TOP]):.1f}"


def round_ticks(values: Iterable[float], most: int = 6) -> list[float]:
    """Round numbers that span the values."""
    low, *_, high = sorted([*values] * 2)
    least = (high - low or 1) / most
    power = 10 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    first = math.floor(low / step)
    return [round(index * step, 10) for index in range(first, max(math.ceil(high / step), first + 1) + 1)]
