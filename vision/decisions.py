"""From distances to a name, or to no name."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from vision.methods.base import Gallery, Method, Sample
from vision.thresholds import ALWAYS_ANSWER, Strictness, default_threshold, doubt_margin

CANDIDATES = 5


class Outcome(StrEnum):
    RECOGNISED = "recognised"
    UNKNOWN = "unknown"
    NOT_SURE = "not_sure"
    UNUSABLE = "unusable"


@dataclass(frozen=True)
class Candidate:
    person: int
    distance: float


@dataclass(frozen=True)
class Decision:
    outcome: Outcome
    person: int | None = None  # only when recognised
    distance: float | None = None  # to the nearest person
    candidates: list[Candidate] = field(default_factory=list)  # nearest first

    @property
    def nearest(self) -> int | None:
        """The closest person, named or not."""
        return self.candidates[0].person if self.candidates else None

    def without_name(self) -> "Decision":
        """Turns "recognised" into "not sure". Any other outcome stays."""
        return self if self.person is None else replace(self, outcome=Outcome.NOT_SURE, person=None)


@dataclass(frozen=True, eq=False)
class Matcher:
    method: Method
    gallery: Gallery
    threshold: float
    hidden: frozenset[int] = frozenset()  # still in the gallery, but never to be named

    @staticmethod
    def balanced(method: Method, gallery: Gallery) -> "Matcher":
        """With the default threshold for a gallery of this size."""
        return Matcher(method, gallery, default_threshold(method.name, len(gallery.people)))

    def preset(self, strictness: Strictness = Strictness.BALANCED) -> float:
        """The fitted threshold for this method and gallery, whatever `threshold` is set to."""
        return default_threshold(self.method.name, len(self.gallery.people), strictness)

    def decide(self, samples: Sequence[Sample]) -> Decision:
        """Who one face is, from one or more frames of it."""
        return judge(self.method.name, self.nearest(samples), self.threshold)

    def nearest(self, samples: Sequence[Sample], count: int = CANDIDATES) -> list[Candidate]:
        distances = self._distances(samples)
        wanted = count + len(self.hidden)
        rows = (
            np.argpartition(distances, wanted)[:wanted]
            if wanted < len(distances)
            else np.arange(len(distances))
        )
        rows = rows[np.isfinite(distances[rows])]
        ranked = sorted(zip(distances[rows].tolist(), self.gallery.people[rows].tolist(), strict=True))
        return [Candidate(person, distance) for distance, person in ranked if person not in self.hidden][
            :count
        ]

    def distance_to(self, person: int, samples: Sequence[Sample]) -> float | None:
        """None when the person is not in the gallery or cannot be compared with this face."""
        if person in self.hidden:
            return None
        found = self._distances(samples)[self.gallery.people == person]
        return float(found[0]) if found.size and np.isfinite(found[0]) else None

    def without(self, person: int) -> "Matcher":
        return replace(self, hidden=self.hidden | {person})

    def _distances(self, samples: Sequence[Sample]) -> NDArray[np.float32]:
        if not samples or not self.gallery.people.size:
            return np.full(len(self.gallery.people), np.inf, np.float32)
        return self.method.pooled_distances(self.gallery, samples)


def judge(method_name: str, candidates: list[Candidate], threshold: float, margin: float = 0) -> Decision:
    """Name the nearest candidate if they are within the threshold and clearly nearer than the next."""
    if not candidates:
        return Decision(Outcome.UNKNOWN)
    best, *others = candidates
    if threshold != ALWAYS_ANSWER:
        if best.distance > threshold:
            return Decision(Outcome.UNKNOWN, None, best.distance, candidates)
        if others and others[0].distance - best.distance < (margin or doubt_margin(method_name)):
            return Decision(Outcome.NOT_SURE, None, best.distance, candidates)
    return Decision(Outcome.RECOGNISED, best.person, best.distance, candidates)


def rounded(distance: float | None) -> float | None:
    """A distance as replies give it."""
    return None if distance is None else round(distance, 4)


def one_face_per_name(decisions: Sequence[Decision]) -> list[Decision]:
    """Of the faces in one image that got the same name, only the closest keeps it."""
    result = list(decisions)
    taken: set[int] = set()
    for index, decision in sorted(enumerate(decisions), key=lambda pair: pair[1].distance or 0):
        if decision.person in taken:
            result[index] = decision.without_name()
        elif decision.person is not None:
            taken.add(decision.person)
    return result
