"""The report that the pose and crowd protocols share."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from research.evaluation.rates import Rate
from research.evaluation.results import Plot, Report, Section, Series, Table, percent
from research.evaluation.scores import Scores
from vision.decisions import Matcher
from vision.thresholds import Strictness, default_threshold

MEASURES = {
    "rank_1": "Rank 1",
    "missed": "Missed",
    "wrong_names": "Wrong names",
    "strangers_named": "Strangers named",
}
CURVE_POINTS = 40


@dataclass(frozen=True)
class Comparison:
    """A protocol's own breakdown. In JSON it is a list `by_<key>`."""

    key: str
    title: str
    text: str
    groups: dict[Any, Scores]


def protocol_report(
    experiment: str,
    summary: str,
    matcher: Matcher,
    scores: Scores,
    yaws: dict[int, Scores],
    *extras: Comparison,
) -> Report:
    name, people = matcher.method.name, len(matcher.gallery.people)
    levels = {
        level: scores.at(name, partial(default_threshold, name, strictness=level)) for level in Strictness
    }
    sections = [
        _overall_section(scores),
        _trade_off_section(scores, name, levels),
        _yaw_section(yaws),
        *(Section(extra.title, extra.text, _table(extra.key.capitalize(), extra.groups)) for extra in extras),
    ]
    breakdowns: dict[str, dict[Any, Scores]] = {"strictness": levels, "yaw": yaws}
    breakdowns |= {extra.key: extra.groups for extra in extras}
    data = {"experiment": experiment, "method": name, "people": people, "threshold": matcher.threshold}
    data |= scores.data()
    for key, groups in breakdowns.items():
        data[f"by_{key}"] = [{key: label, **group.data()} for label, group in groups.items()]
    summary += f" The default threshold for {people} people is {matcher.threshold:.4g}."
    return Report(f"The {experiment} protocol with {name}", summary, sections, data)


def _overall_section(scores: Scores) -> Section:
    rows = [
        (MEASURES[key], rate, f"{percent(rate.low)} to {percent(rate.high)}")
        for key, rate in scores.rates().items()
    ]
    unusable = sum(trial.sample is None for trial in scores.members)
    text = (
        "Rank 1: the right person is nearest, whatever the threshold. Missed: an enrolled person was "
        f"not given their name, which includes {unusable} images with no usable face."
    )
    return Section("At the default threshold", text, Table(["Measure", "Result", "95% interval"], rows))


def _table(heading: str, groups: dict[Any, Scores]) -> Table:
    rows = [
        (label, len(scores.members), *(percent(rate.rate) for rate in scores.rates().values()))
        for label, scores in groups.items()
    ]
    return Table([heading, "Probes", *MEASURES.values()], rows)


def _yaw_section(groups: dict[int, Scores]) -> Section:
    rates = {yaw: scores.rates() for yaw, scores in groups.items() if scores.members}
    series = [
        Series(MEASURES[key], list(rates), [_hundredths(rate[key]) for rate in rates.values()])
        for key in ("rank_1", "missed")
    ]
    plot = Plot("Results by yaw", "Yaw (degrees)", "% of probes", series, y_limits=(-2, 102))
    return Section("By yaw", "", _table("Yaw", groups), [plot])


def _trade_off_section(scores: Scores, method_name: str, levels: dict[Strictness, Scores]) -> Section:
    nearest = sorted(t.decision.distance for t in scores.strangers if t.decision.distance is not None)
    ranks = sorted({round(len(nearest) ** (step / CURVE_POINTS)) for step in range(CURVE_POINTS + 1)})
    floor = 50 / max(len(scores.strangers), 1)  # half a stranger, since a logarithmic axis has no zero

    def at(threshold: float) -> Scores:
        return scores.at(method_name, lambda people: threshold)

    def series(label: str, points: list[Scores], marked: bool) -> Series:
        rates = [point.rates() for point in points]
        named = [max(_hundredths(rate["strangers_named"]), floor) for rate in rates]
        return Series(
            label, named, [_hundredths(rate["missed"]) for rate in rates], "points" if marked else "curve"
        )

    curve = series("Every threshold", [at(nearest[rank - 1]) for rank in ranks if nearest], False)
    marks = [series(level.capitalize(), [point], True) for level, point in levels.items()]
    plot = Plot("Error trade-off", "Strangers named (%)", "Missed (%)", [curve, *marks], log_x=True)
    text = (
        "A looser threshold misses fewer people and names more strangers. The plot draws none as half of one."
    )
    return Section("Error trade-off", text, _table("Strictness", levels), [plot])


def _hundredths(rate: Rate) -> float:
    return 100 * (rate.rate or 0)
