"""Our figures beside the first paper's."""

from typing import Any

from research.evaluation.pose_variation import paper
from research.evaluation.pose_variation.measure import Findings, Tally
from research.evaluation.results import Plot, Report, Section, Series, Table, percent
from vision.cores import CORES
from vision.faces import View

NAMES = [variation.name for variation in paper.VARIATIONS]


def describe(found: Findings) -> Report:
    full = found.variations[-1]
    summary = (
        f"With all eleven poses {found.method} names {percent(full.accuracy)} of the detected faces "
        f"correctly; the paper has {percent(paper.VARIATIONS[-1].accuracy)}. The data differ: the paper's "
        "videos of ten people are not public, so this trains on the first series of the Head Pose set and "
        f"probes with the second, tilted by up to 30 degrees. Of {found.probes} probes, "
        f"{found.probes - full.answered} had no face detected and are left out, as in equation 10."
    )
    sections = [
        make(found) for make in (_people, _angles, _variations, _thresholds, _loading, _spaces, _scan)
    ]
    return Report("Face recognition under pose variation", summary, sections, _data(found))


def _people(found: Findings) -> Section:
    shares = [correct / detected for detected, correct in paper.PEOPLE]
    rows = [(name, n - t.answered, *t, percent(t.accuracy)) for name, (n, t) in found.people.items()]
    full = found.variations[-1]
    rows.append(("Total", found.probes - full.answered, *full, percent(full.accuracy)))
    text = (
        "Variation V with threshold -1, which always answers. The paper's ten people range from "
        f"{percent(min(shares))} to {percent(max(shares))}."
    )
    columns = ["Person", "Not detected", "Detected", "Correct", "Accuracy"]
    return Section("Table I: each person", text, Table(columns, rows))


def _angles(_: Findings) -> Section:
    rows = [
        (v.name, len(v.pans), str(v.front).strip("(,)"), str(v.side).strip("(,)")) for v in paper.VARIATIONS
    ]
    text = (
        "The paper prints the same angles for II and III but gives III six images. "
        "Its front is taken as -15 and 15, as in IV."
    )
    return Section(
        "Table II: training poses", text, Table(["Variation", "Images", "Front", "Each side"], rows)
    )


def _variations(found: Findings) -> Section:
    published = [variation.accuracy for variation in paper.VARIATIONS]
    rows = [
        (name, *tally, percent(tally.accuracy), percent(theirs))
        for name, tally, theirs in zip(NAMES, found.variations, published, strict=True)
    ]
    series = [
        Series(found.method, NAMES, [100 * (tally.accuracy or 0) for tally in found.variations], "bars"),
        Series("paper", NAMES, [100 * share for share in published], "bars"),
    ]
    plot = Plot(
        "Accuracy by training poses", "Variation", "Correct of detected (%)", series, y_limits=(0, 100)
    )
    table = Table(["Variation", "Detected", "Correct", "Accuracy", "Paper"], rows)
    return Section("Table III: training variations", "", table, [plot])


def _thresholds(found: Findings) -> Section:
    published = [Tally(*counts) for counts in paper.THRESHOLDS.values()]
    rows = [
        (threshold, *ours, percent(ours.accuracy), f"{percent(theirs.accuracy)} of {theirs.answered}")
        for (threshold, ours), theirs in zip(found.thresholds.items(), published, strict=False)
    ]
    series = [
        Series(found.method, *_trade_off(list(found.thresholds.values()), found.variations[-1].answered)),
        Series("paper", *_trade_off(published, sum(detected for detected, _ in paper.PEOPLE)), "dashed"),
    ]
    plot = Plot(
        "A point for each threshold", "Detected faces accepted (%)", "Correct of accepted (%)", series
    )
    text = "Variation V."
    if list(found.thresholds) != list(paper.THRESHOLDS):
        text += " This method has its own scale: each threshold accepts the share that the paper's did."
    table = Table(["Threshold", "Accepted", "Correct", "Accuracy", "Paper"], rows)
    return Section("Table IV: thresholds", text, table, [plot])


def _trade_off(tallies: list[Tally], detected: int) -> tuple[list[float], list[float]]:
    used = [tally for tally in tallies if tally.answered]
    return [100 * t.answered / detected for t in used], [100 * t.correct / t.answered for t in used]


def _loading(found: Findings) -> Section:
    rows = [
        (v.name, *("n/a" if ms is None else f"{ms:.1f}" for ms in ours), " / ".join(map(str, v.load_ms)))
        for v, ours in zip(paper.VARIATIONS, found.load_ms, strict=True)
    ]
    text = "Milliseconds to train each view from its prepared crops, the best of three, on this machine."
    return Section("Table V: load time", text, Table(["Variation", "Front", "Left", "Right", "Paper"], rows))


def _spaces(found: Findings) -> Section:
    rows = [
        (name, percent(separate.accuracy), percent(one.accuracy))
        for name, separate, one in zip(NAMES, found.variations, found.one_space, strict=True)
    ]
    text = (
        "The paper says, with no figure, that accuracy falls when the poses share one space. "
        "A method that keeps no space for each view scores the same in both columns."
    )
    return Section("Separate spaces against one", text, Table(["Variation", "Separate", "One space"], rows))


def _scan(found: Findings) -> Section:
    rows = [(order.capitalize(), f"{ms:.1f}") for order, ms in found.scan_ms.items()]
    text = (
        "The paper says, with no figure, that only the parallel views keep up with a webcam. "
        f"This is the median time of the three Haar views on one image, with {CORES} cores."
    )
    return Section("Parallel against sequential", text, Table(["Views", "Milliseconds"], rows))


def _counts(tally: Tally, answered: str = "detected") -> dict[str, Any]:
    return {answered: tally.answered, "correct": tally.correct, "accuracy": tally.accuracy}


def _data(found: Findings) -> dict[str, Any]:
    variations = zip(paper.VARIATIONS, found.variations, found.one_space, found.load_ms, strict=True)
    return {
        "experiment": "pose-variation",
        "method": found.method,
        "probes": found.probes,
        "not_detected": found.probes - found.variations[-1].answered,
        "people": [
            {"name": name, "probes": n, **_counts(tally)} for name, (n, tally) in found.people.items()
        ],
        "variations": [
            {
                "name": variation.name,
                **_counts(tally),
                "paper_accuracy": variation.accuracy,
                "one_space": _counts(one_space),
                "load_ms": dict(zip(map(str, View), load_ms, strict=True)),
            }
            for variation, tally, one_space, load_ms in variations
        ],
        "thresholds": [
            {"threshold": t, **_counts(tally, "accepted")} for t, tally in found.thresholds.items()
        ],
        "scan_ms": found.scan_ms,
    }
