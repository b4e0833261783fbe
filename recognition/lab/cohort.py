"""The people whom the Lab studies, and their captures as every method sees them."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence

from core import model_store
from core.methods import get_method
from enrollment import features
from enrollment.models import Capture, Feature, State
from enrollment.people.models import PersonQuerySet
from research.evaluation.held_out import Faces, Posed
from vision.faces import POSES
from vision.methods import METHODS
from vision.methods.base import Method, Sample

# Six methods are trained on demand, so a large site is studied through a part of it.
MAX_PEOPLE = 40
MAX_CAPTURES = len(POSES)  # of each


def latest(people: PersonQuerySet) -> list[int]:
    return list(people.order_by("-enrolled_at", "-pk").values_list("pk", flat=True)[:MAX_PEOPLE])


def usable_methods() -> list[Method]:
    return [get_method(name) for name, entry in METHODS.items() if model_store.has(*entry.model_files)]


class Cohort:
    def __init__(self, people: Iterable[int]) -> None:
        by_person = defaultdict(list)
        for capture in Capture.objects.filter(person__in=people, state=State.LIVE).only("person_id", "pose"):
            by_person[capture.person_id].append(capture)
        self.size = len(by_person)
        self.captures = [capture for own in by_person.values() for capture in _varied(own)[:MAX_CAPTURES]]

    def prepare(self, methods: Sequence[Method], seconds: float) -> int:
        """Extract and store missing features for about this long. Returns how many captures are left."""
        deadline = time.monotonic() + seconds
        stored = set(Feature.objects.filter(capture__in=self.captures).values_list("capture", "method"))
        lacking = {c: [m for m in methods if (c.pk, m.name) not in stored] for c in self.captures}
        waiting = [capture for capture in self.captures if lacking[capture]]
        while waiting:
            capture = waiting.pop()
            features.extract(capture, lacking[capture])
            if time.monotonic() > deadline:
                break
        return len(waiting)

    def faces(self, method: Method) -> Faces:
        samples = features.samples_of(method, self.captures)
        faces = defaultdict(list)
        for capture in self.captures:
            faces[capture.person_id].append(Posed(capture.pose or 0, samples.get(capture.pk)))
        return faces

    def samples(self, method: Method) -> dict[int, list[Sample]]:
        found = {person: [c.sample for c in own if c.sample] for person, own in self.faces(method).items()}
        return {person: samples for person, samples in found.items() if samples}


def _varied(captures: list[Capture]) -> list[Capture]:
    """One of each pose first."""
    firsts = {capture.pose: capture for capture in reversed(captures)}
    return sorted(captures, key=lambda capture: capture is not firsts[capture.pose])
