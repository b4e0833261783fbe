"""The first paper's experiments on the pose protocol."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from research.evaluation.datasets import Dataset, DatasetError, Shot, pose_protocol
from research.evaluation.pose_variation import paper
from research.evaluation.progress import spread, tracked
from research.evaluation.strict_reading import read_photo
from vision.decisions import Matcher
from vision.detectors.haar import HaarDetector
from vision.faces import View
from vision.methods.base import CannotTrainError, Method, Sample, SamplesByPerson
from vision.methods.eigenfaces import Eigenfaces
from vision.pipeline import sample_face
from vision.thresholds import ALWAYS_ANSWER

TIMED_FRAMES = 40
Seen = list[tuple[Shot, Sample]]


class Answer(NamedTuple):
    person: int  # who it really was
    correct: bool
    distance: float


class Tally(NamedTuple):
    answered: int
    correct: int

    @classmethod
    def of(cls, answers: Iterable[Answer]) -> "Tally":
        outcomes = [answer.correct for answer in answers]
        return cls(len(outcomes), sum(outcomes))

    @property
    def accuracy(self) -> float | None:
        """Equation 10."""
        return self.correct / self.answered if self.answered else None


@dataclass(frozen=True)
class Findings:
    method: str
    probes: int
    people: dict[str, tuple[int, Tally]]  # each person's probes, and their tally in variation V
    variations: list[Tally]
    one_space: list[Tally]
    thresholds: dict[float, Tally]
    load_ms: list[list[float | None]]  # by variation and view
    scan_ms: dict[str, float]


def run_all(dataset: Dataset, method: Method) -> Findings:
    training_shots, probe_shots = pose_protocol(dataset)
    training, probes = _detected(method, training_shots, "Training"), _detected(method, probe_shots, "Probes")
    if not training or not probes:
        raise DatasetError("Expected the Head Pose set, but found no faces in these images.")
    answers, one_space, load_ms = [], [], []
    for variation in tracked(paper.VARIATIONS, "Variations"):
        chosen = [(shot, sample) for shot, sample in training if shot.pan in variation.pans]
        answers.append(_answers(method, chosen, probes))
        one_space.append(Tally.of(_answers(method, _in_one_view(chosen), _in_one_view(probes))))
        load_ms.append([_load_ms(method, [pair for pair in chosen if pair[1].view is view]) for view in View])
    full = answers[-1]
    people = {
        name: (sum(s.person == person for s in probe_shots), Tally.of(a for a in full if a.person == person))
        for person, name in enumerate(dataset.names)
    }
    thresholds = {t: Tally.of(a for a in full if a.distance < t) for t in _thresholds(method, full)}
    variations = [Tally.of(given) for given in answers]
    scan_ms = _scan_ms(probe_shots)
    return Findings(
        method.name, len(probe_shots), people, variations, one_space, thresholds, load_ms, scan_ms
    )


def _detected(method: Method, shots: Sequence[Shot], label: str) -> Seen:
    """The largest face of each image. The paper has no quality check, so there is none here."""

    def largest(shot: Shot) -> Seen:
        photo = read_photo(shot)
        return [(shot, sample_face(method, photo, face)) for face in method.detector.detect(photo)[:1]]

    return [pair for found in spread(largest, shots, label) for pair in found]


def _by_person(seen: Seen) -> SamplesByPerson:
    samples = defaultdict(list)
    for shot, sample in seen:
        samples[shot.person].append(sample)
    return samples


def _answers(method: Method, training: Seen, probes: Seen) -> list[Answer]:
    matcher = Matcher(method, method.fit(_by_person(training)), ALWAYS_ANSWER)
    decisions = [(shot.person, matcher.decide([sample])) for shot, sample in probes]
    return [
        Answer(who, d.person == who, np.inf if d.distance is None else d.distance) for who, d in decisions
    ]


def _in_one_view(seen: Seen) -> Seen:
    return [(shot, replace(sample, view=View.FRONT)) for shot, sample in seen]


def _thresholds(method: Method, answers: list[Answer]) -> list[float]:
    """The paper's, or for a method on another scale, those that accept as many faces as the paper's did."""
    if isinstance(method, Eigenfaces):
        return list(paper.THRESHOLDS)
    detected = sum(count for count, _ in paper.PEOPLE)
    shares = [accepted / detected for accepted, _ in paper.THRESHOLDS.values()]
    return np.quantile([answer.distance for answer in answers], shares).round(4).tolist()


def _load_ms(method: Method, seen: Seen) -> float | None:
    try:
        return min(_milliseconds(partial(method.fit, _by_person(seen))) for _ in range(3))
    except CannotTrainError:
        return None


def _scan_ms(shots: Sequence[Shot]) -> dict[str, float]:
    detectors = {"parallel": HaarDetector(), "sequential": HaarDetector(parallel=False)}
    photos = [shot.photo() for shot in shots[:: max(1, len(shots) // TIMED_FRAMES)]]
    times = [
        [_milliseconds(partial(d.hits, p)) for d in detectors.values()] for p in tracked(photos, "Timing")
    ]
    return dict(zip(detectors, np.median(times, axis=0).tolist(), strict=True))


def _milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000
