"""A report as one HTML file that needs nothing beside it."""

import base64
import io

import numpy as np
from jinja2 import Environment, PackageLoader
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from research.evaluation.results import Plot, Report, Series

LINE_FORMATS = {"line": "o-", "curve": "-", "dashed": "s--", "points": "D"}


def render_html(report: Report) -> str:
    environment = Environment(loader=PackageLoader("research.evaluation", "."), autoescape=True)
    return environment.get_template("report.html").render(report=report, draw=_data_url)


def _data_url(plot: Plot) -> str:
    figure = Figure(figsize=(7, 3.8), layout="constrained")
    axes = figure.subplots()
    axes.set(title=plot.title, xlabel=plot.x_label, ylabel=plot.y_label, axisbelow=True)
    if plot.y_limits:
        axes.set_ylim(plot.y_limits)
    if plot.log_x:
        axes.set_xscale("log")
    _draw_bars(axes, [series for series in plot.series if series.style == "bars"])
    for series in plot.series:
        if series.style != "bars":
            axes.plot(
                np.array(series.x), series.y, LINE_FORMATS[series.style], label=series.label, markersize=5
            )
    axes.grid(alpha=0.3)
    axes.legend(fontsize="small")
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def _draw_bars(axes: Axes, bars: list[Series]) -> None:
    """Side by side. All the series have the same x."""
    for index, series in enumerate(bars):
        width = 0.8 / len(bars)
        places = np.arange(len(series.x))
        axes.bar(places - 0.4 + width * (index + 0.5), series.y, width, label=series.label)
        axes.set_xticks(places, [str(x) for x in series.x], parse_math=False)
