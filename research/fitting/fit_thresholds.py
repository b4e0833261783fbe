"""Fits vision/thresholds.json to the distances of people who are not in the gallery.

Head Pose, ORL and LFW are each enrolled in two ways, as galleries of each size that they can fill. The lower
tail of the nearest distances is fitted for each, and the tightest threshold that any asks for is kept.
"""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import NormalDist
from typing import Any

import numpy as np

from research.evaluation.datasets import Layout, open_dataset, pose_protocol
from research.evaluation.pose import split_in_half
from research.evaluation.trials import Trial, enroll_shots, probe_shots
from vision.decisions import Matcher
from vision.faces import Detector, Face, Search, Survey
from vision.images import Photo
from vision.methods import METHODS
from vision.methods.base import Array, CannotTrainError, Method, Sample, SamplesByPerson
from vision.methods.entry import Part
from vision.thresholds import ALWAYS_ANSWER, SIZES, Strictness, stranger_target

GALLERIES = 30  # for each case and size
TRIALS = 8000  # for each case and size; a quarter as many from 300 people, where trials are slow
MIN_TRIALS = 500  # fewer say too little about a tail
TAIL = 0.1  # the share of the nearest distances that is fitted
# One look-alike decides a small site's error rate, so every site is treated as this many people larger.
SPARE_PEOPLE = 3
# The doubt margin is the median gap between a stranger's two nearest people, in galleries of these sizes.
MARGIN_SIZES = range(10, 50)

Measured = dict[str, tuple[SamplesByPerson, list[Trial]]]  # each set's enrolled people and its probes

z_score = np.vectorize(NormalDist().inv_cdf)


@dataclass(frozen=True)
class Case:
    name: str
    enrolled: SamplesByPerson
    probes: list[tuple[int, Sample]]


@dataclass(frozen=True)
class Tail:
    """The logarithm of a stranger's distance to one person, as the lower tail of a normal distribution."""

    slope: float
    intercept: float

    @classmethod
    def fit(cls, nearest: Array, people: int) -> "Tail":
        shares = np.geomspace(2 / len(nearest), TAIL, 20)
        distances = np.quantile(nearest, shares, method="lower")
        return cls(*np.polyfit(z_score(shares / people), np.log(distances), 1))

    def threshold(self, share: float, people: int) -> float:
        return float(np.exp(self.intercept + self.slope * z_score(share / (people + SPARE_PEOPLE))))


class RememberingDetector:
    """Detection is most of the work, so the methods that share a detector look at each photo once."""

    def __init__(self, detector: Detector) -> None:
        self.name, self.align, self._detect = detector.name, detector.align, detector.detect
        self._found: dict[tuple[bytes, Search], list[Face]] = {}

    def detect(self, photo: Photo, search: Search = Search.ALL) -> list[Face]:
        key = hashlib.sha256(photo.pixels().tobytes()).digest(), search
        if key not in self._found:
            self._found[key] = self._detect(photo, search)
        return self._found[key]

    def survey(self, photo: Photo) -> Survey:
        return Survey(self.detect(photo))


@cache
def shared_detector(part: Part, models: Path) -> RememberingDetector:
    return RememberingDetector(part.build(models))


def measure(method: Method, faces: Path) -> Measured:
    crowd = open_dataset(faces / "lfw", Layout.CROWD).shots
    sets = {
        "Head Pose": pose_protocol(open_dataset(faces / "headpose", Layout.HEAD_POSE)),
        "ORL": split_in_half(open_dataset(faces / "orl", Layout.ORL)),
        "LFW": ([s for s in crowd if s.part == "enrolled"], [s for s in crowd if s.part != "enrolled"]),
    }
    nobody = Matcher(method, method.fit({}), ALWAYS_ANSWER)
    return {
        name: (enroll_shots(method, to_enroll), probe_shots(nobody, to_probe))
        for name, (to_enroll, to_probe) in sets.items()
    }


def cases(measured: Measured) -> Iterator[Case]:
    for name, (enrolled, trials) in measured.items():
        probes = [(trial.shot.person, trial.sample) for trial in trials if trial.sample]
        frontal = {person: [min(own, key=lambda sample: abs(sample.yaw))] for person, own in enrolled.items()}
        yield Case(f"{name}, all photos", enrolled, probes)
        yield Case(f"{name}, one photo", frontal, probes)


def strangers_distances(method: Method, case: Case, size: int) -> Array:
    """A row for each trial of a stranger against a random gallery of this size."""
    random = np.random.default_rng(0)
    people = random.permutation(list(case.enrolled))
    galleries = min(GALLERIES, len(people)) if size < 100 else -(-len(people) // size)
    rows = []
    for start in np.arange(galleries) * len(people) // galleries:
        chosen = {person: case.enrolled[person] for person in np.roll(people, -start)[:size].tolist()}
        try:
            gallery = method.fit(chosen)
        except CannotTrainError:
            continue
        strangers = [sample for person, sample in case.probes if person not in chosen]
        picked = random.permutation(len(strangers))[: TRIALS // galleries // (1 if size < 300 else 4)]
        rows += [method.distances(gallery, strangers[index]) for index in picked]
    return np.array(rows).reshape(-1, size)


def fit_case(method: Method, case: Case) -> tuple[dict[int, Tail], list[float]]:
    """The fitted tail for each size, and the median gaps between the two nearest people.

    Sizes larger than the data set use the last tail that could be fitted.
    """
    tails: dict[int, Tail] = {}
    leads = []
    most = len({*case.enrolled, *(person for person, _ in case.probes)}) - 1
    for size in sorted({min(size, most, len(case.enrolled)) for size in SIZES}):
        distances = strangers_distances(method, case, size)
        nearest = distances.min(axis=1)
        if np.isfinite(nearest).sum() >= max(MIN_TRIALS, 2 * TAIL * len(nearest)):
            tails |= dict.fromkeys([larger for larger in SIZES if larger >= size], Tail.fit(nearest, size))
            if size in MARGIN_SIZES:
                leads.append(float(np.median(np.diff(np.sort(distances[np.isfinite(nearest)])[:, :2]))))
    return tails, leads


def fit_method(method: Method, measured: Measured) -> dict[str, Any]:
    ceilings = METHODS[method.name].ceilings
    limits = {level: np.full(len(SIZES), ceilings.get(level, np.inf)) for level in Strictness}
    leads = []
    print(f"{method.name:24}", *(f"{size:>8}" for size in SIZES))
    for case in cases(measured):
        tails, case_leads = fit_case(method, case)
        leads += case_leads
        for level in Strictness:
            share = stranger_target(method.name, level)
            asked = [tails[size].threshold(share, size) if size in tails else np.inf for size in SIZES]
            limits[level] = np.minimum.accumulate(np.minimum(limits[level], asked))
            if level is Strictness.BALANCED:
                print(f"{case.name:24}", *(f"{value:8.4g}" for value in asked))
    # A method that cannot be trained on very few people takes the value of the fewest that it can.
    fitted = {
        level: np.minimum(values, values[np.isfinite(values)].max()) for level, values in limits.items()
    }
    tables = {level.value: [rounded(value) for value in values] for level, values in fitted.items()}
    return {**tables, "margin": rounded(float(np.median(leads)))}


def rounded(value: float) -> float:
    return float(f"{value:.4g}")


def write(name: str, faces: Path, models: Path, output: Path) -> None:
    """Replaces this method's line of the file."""
    method = METHODS[name].method.build(models, shared_detector(METHODS[name].detector, models))
    fitted = json.loads(output.read_text()) | {name: fit_method(method, measure(method, faces))}
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in fitted.items())
    output.write_text("{\n" + ",\n".join(lines) + "\n}\n")
