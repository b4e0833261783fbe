"""Our figures beside those of Demirel and Anbarjafari, "High Performance Pose Invariant Face Recognition"."""

from typing import Any

import numpy as np

from research.evaluation.datasets import Layout
from research.evaluation.histogram import pictures
from research.evaluation.histogram.classifiers import ON_WHOLE_IMAGES
from research.evaluation.histogram.measure import (
    OTHER_SERIES,
    PARTS,
    PLAIN,
    ROTATIONS,
    SCALES,
    WHOLE,
    Findings,
    Score,
    rotation,
    scaling,
    shuffles_for,
)
from research.evaluation.results import Plot, Report, Section, Series, Table, percent

# By layout, method and training images: its Table 1, and the ORL figures of its introduction.
PAPER: dict[Layout, dict[str, dict[int, float]]] = {
    Layout.HEAD_POSE: {
        "histogram": {1: 0.9489, 2: 0.9462, 3: 0.9814, 4: 0.9733, 5: 0.9880},
        "eigenfaces": {1: 0.6889, 2: 0.8167, 3: 0.8952, 4: 0.9222, 5: 0.9200},
    },
    Layout.ORL: {"histogram": {5: 0.9960}, "eigenfaces": {5: 0.78}, "fisherfaces": {5: 0.87}},
}
RATE = "Recognition rate (%)"


def describe(found: Findings) -> Report:
    posed = found.layout is Layout.HEAD_POSE
    makers = [_training, _pose, _rotation, _scale, _parts] if posed else [_training, _rotation, _scale]
    return Report("Histogram matching", _summary(found), [make(found) for make in makers], _data(found))


def _summary(found: Findings) -> str:
    people = len({shot.person for shot in found.shots})
    text = f"{len(found.shots)} images of {people} people. "
    if found.layout is Layout.HEAD_POSE:
        text += (
            "The paper does not name its ten poses; these are the first series at tilt 0 and pan "
            f"{pictures.PANS[0]} to {pictures.PANS[-1]} in steps of 15. "
        )
    elif found.layout is Layout.PLAIN:
        text += (
            f"It takes the first {pictures.PER_PERSON} images of the first {pictures.MAX_PEOPLE} people who "
            "have two or more, and always keeps one of each person's images back as a probe. "
        )
    if found.methods[0] in ON_WHOLE_IMAGES:
        text += "Images are used whole, with no detection, and the eigenspace is a single one. "
    else:
        text += "This method detects the face first, and an image with none found counts as wrong. "
    return text + f"Each figure is the mean of {shuffles_for(found.methods[0])} seeded shuffles."


def _cell(score: Score | None) -> str:
    return f"{percent(score.accuracy)} ± {100 * score.spread:.2f}" if score else "cannot be trained"


def _fullest(found: Findings, version: str, part: str = WHOLE) -> dict[str, Score | None]:
    """Each method's score with the most training images."""
    return {name: found.scores.get((name, part, version, found.sizes[-1])) for name in found.methods}


def _training(found: Findings) -> Section:
    rows, series = [], []
    for name in found.methods:
        scores = {size: found.scores.get((name, WHOLE, PLAIN, size)) for size in found.sizes}
        theirs = PAPER.get(found.layout, {}).get(name, {})
        for size, score in scores.items():
            gap = f"{100 * (score.accuracy - theirs[size]):+.2f}" if score and size in theirs else ""
            rows.append((name, size, _cell(score), percent(theirs.get(size)), gap))
        ours = {size: 100 * score.accuracy for size, score in scores.items() if score}
        series.append(Series(name, list(map(str, ours)), list(ours.values())))
        if theirs:
            series.append(Series(f"{name}, paper", list(map(str, theirs)), _rates(theirs), "dashed"))
    text = "The mean and the standard deviation in points. Fisherfaces needs two images of a person."
    if found.layout in PAPER:
        text += (
            " The likely causes of a gap: the paper states neither its poses, its cropping, its number of "
            "components nor how it normalises the correlation."
        )
    table = Table(["Method", "Training images", "Rate", "Paper", "Gap"], rows)
    return Section("Table 1", text, table, [Plot("Rate by training images", "Images each", RATE, series)])


def _rates(shares: dict[int, float]) -> list[float]:
    return [100 * share for share in shares.values()]


def _by_pan(found: Findings) -> dict[str, dict[int, float]]:
    pans = np.array([shot.pan for shot in found.shots])
    return {
        name: {pan: float(score.by_image[pans == pan].mean()) for pan in np.unique(pans).tolist()}
        for name, score in _fullest(found, PLAIN).items()
        if score
    }


def _pose(found: Findings) -> Section:
    return _by_angle(found, "Head pose", "Pan", _by_pan(found), "")


def _rotation(found: Findings) -> Section:
    rates: dict[str, dict[int, float]] = {}
    for degrees in 0, *ROTATIONS:
        for name, score in _fullest(found, rotation(degrees) if degrees else PLAIN).items():
            if score:
                rates.setdefault(name, {})[degrees] = score.accuracy
    text = " The paper's figure 2 gives no numbers in its text, only that histograms stay above eigenfaces."
    return _by_angle(found, "In-plane rotation", "Rotation", rates, text)


def _by_angle(
    found: Findings, title: str, axis: str, rates: dict[str, dict[int, float]], text: str
) -> Section:
    angles = list(next(iter(rates.values()), {}))
    rows = [(angle, *(percent(own[angle]) for own in rates.values())) for angle in angles]
    series = [Series(name, angles, _rates(own)) for name, own in rates.items()]
    plot = Plot(f"Rate by {title.lower()}", f"{axis} of the probe (degrees)", RATE, series, y_limits=(0, 102))
    text = f"With {found.sizes[-1]} training images.{text}"
    return Section(title, text, Table([axis, *rates], rows), [plot] if series else [])


def _scale(found: Findings) -> Section:
    rows = [
        (f"{s:.0%}", percent(found.entropy_lost[s]), *map(_cell, _fullest(found, scaling(s)).values()))
        for s in SCALES
    ]
    text = (
        f"With {found.sizes[-1]} training images at full size. At 30% the paper has 98.22% for histograms, "
        "and about 2% of the entropy lost."
    )
    return Section("Smaller probes", text, Table(["Size", "Entropy lost", *found.methods], rows))


def _parts(found: Findings) -> Section:
    cases = {f"{part}, {v}": _fullest(found, v, part) for part in PARTS for v in (PLAIN, OTHER_SERIES)}
    rows = [(case, *map(_cell, scores.values())) for case, scores in cases.items()]
    labels = [case.replace(", ", ",\n").replace(" out", "") for case in cases]
    series = [
        Series(name, labels, [100 * s.accuracy if (s := c[name]) else 0 for c in cases.values()], "bars")
        for name in found.methods
    ]
    text = (
        f"With {found.sizes[-1]} training images. What survives with the face blanked out is hair, clothes, "
        "backdrop and exposure. The other series is a second sitting, in the same room and clothes."
    )
    plot = Plot("Rate by what the image shows", "", RATE, series, y_limits=(0, 102))
    return Section("How much is the face", text, Table(["Images", *found.methods], rows), [plot])


def _data(found: Findings) -> dict[str, Any]:
    results, variants = [], []
    for (name, part, version, size), score in found.scores.items():
        entry = {"method": name, "training_images": size, "accuracy": score.accuracy, "spread": score.spread}
        if (part, version) == (WHOLE, PLAIN):
            results.append(entry | {"paper_accuracy": PAPER.get(found.layout, {}).get(name, {}).get(size)})
        elif size == found.sizes[-1]:
            variants.append(entry | {"images": part, "probes": version})
    by_pan = _by_pan(found) if found.layout is Layout.HEAD_POSE else {}
    return {
        "experiment": "histogram",
        "shuffles": shuffles_for(found.methods[0]),
        "results": results,
        "cannot_be_trained": [
            {"method": name, "training_images": size}
            for name in found.methods
            for size in found.sizes
            if (name, WHOLE, PLAIN, size) not in found.scores
        ],
        "variants": variants,
        "by_pan": [{"method": n, "pan": p, "accuracy": a} for n in by_pan for p, a in by_pan[n].items()],
        "entropy_lost": [{"scale": scale, "share": share} for scale, share in found.entropy_lost.items()],
    }
