"""What an experiment returns. `console.py` and `html_report.py` show it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]  # shown with `str`, so format numbers first


@dataclass(frozen=True)
class Series:
    label: str
    x: Sequence[float] | Sequence[str]
    y: Sequence[float]
    style: Literal["line", "curve", "dashed", "points", "bars"] = "line"  # a curve is a line with no markers


@dataclass(frozen=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    log_x: bool = False
    y_limits: tuple[float, float] | None = None


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    table: Table | None = None
    plots: Sequence[Plot] = ()


@dataclass(frozen=True)
class Report:
    title: str
    summary: str
    sections: Sequence[Section]
    data: dict[str, Any] = field(default_factory=dict)  # what `--json` prints: plain, finite values


def percent(share: float | None, digits: int = 2) -> str:
    return "n/a" if share is None else f"{share:.{digits}%}"
