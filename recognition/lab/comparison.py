"""Every method's answer for one frame."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from core.web.problems import explain
from enrollment.people.models import Person
from recognition.lab.cohort import Cohort
from recognition.models import Recognition
from vision.decisions import Matcher
from vision.faces import Face
from vision.images import Photo
from vision.methods.base import CannotTrainError, Method
from vision.pipeline import Sighting, sight
from vision.problems import Problem
from vision.upright import find_faces


@dataclass
class Answer:
    method: Method
    live: bool
    matcher: Matcher | None  # None when these captures are too few to train it
    sighting: Sighting | None  # of the largest face
    milliseconds: float
    nearest: Person | None = None

    @property
    def verdict(self) -> str:
        if not self.sighting:
            return explain(Problem.NO_FACE)
        if self.sighting.problem:
            return explain(self.sighting.problem)
        return str(Recognition.Result(self.sighting.decision.outcome.value).label)


def compare(photo: Photo, methods: Sequence[Method], live: Matcher, cohort: Cohort) -> list[Answer]:
    """The live method answers from the whole gallery; the others are trained here, on the cohort."""
    found: dict[str, tuple[list[Face], float]] = {}
    answers = []
    for method in methods:
        if method.detector.name not in found:
            started = time.perf_counter()
            found[method.detector.name] = find_faces(method.detector, photo), time.perf_counter() - started
        faces, detecting = found[method.detector.name]
        is_live = method.name == live.method.name
        matcher = live if is_live else _trained(method, cohort)
        started = time.perf_counter()
        sighting = sight(matcher, photo, faces[:1])[0] if matcher and faces else None
        seconds = detecting + time.perf_counter() - started
        answers.append(Answer(method, is_live, matcher, sighting, 1000 * seconds))
    nearest = [answer.sighting.decision.nearest if answer.sighting else None for answer in answers]
    people = Person.objects.in_bulk([person for person in nearest if person])
    for answer, person in zip(answers, nearest, strict=True):
        answer.nearest = people.get(person)
    return answers


def _trained(method: Method, cohort: Cohort) -> Matcher | None:
    try:
        gallery = method.fit(cohort.samples(method))
    except CannotTrainError:
        return None
    return Matcher.balanced(method, gallery)
