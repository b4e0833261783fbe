"""Enroll and probe labelled images with the functions that a site calls."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from research.evaluation.datasets import DatasetError, Shot
from research.evaluation.progress import spread
from vision.consistency import majority
from vision.crops import storable
from vision.decisions import Decision, Matcher, Outcome
from vision.images import decode
from vision.methods.base import Method, Sample, SamplesByPerson
from vision.pipeline import enroll_photo, identify
from vision.problems import UnusableImageError
from vision.storage import pack_sample, unpack_sample
from vision.thresholds import default_threshold


@dataclass(frozen=True, eq=False)
class Trial:
    shot: Shot
    sample: Sample | None  # None when the image had no usable face
    decision: Decision
    people: int = 0  # in the gallery that decided

    def against(self, matcher: Matcher) -> "Trial":
        """The same face, shown to another gallery."""
        if not self.sample:
            return self
        return Trial(self.shot, self.sample, matcher.decide([self.sample]), len(matcher.gallery.people))


def enroll_shots(method: Method, shots: Sequence[Shot]) -> dict[int, list[Sample]]:
    """Each person's accepted captures. People with none are left out."""
    samples = spread(lambda shot: _capture(method, shot), shots, "Enrolling")
    captured = defaultdict(list)
    for shot, sample in zip(shots, samples, strict=True):
        if sample:
            captured[shot.person].append(sample)
    accepted = {}
    for person, new in captured.items():
        # As through the API, where each photo is a batch: of two faces that tie, the earlier stays.
        accepted[person] = [new[index] for index in majority(method, new, batches=range(len(new)))]
    if not accepted:
        raise DatasetError("None of the images to enroll shows one usable face.")
    return accepted


def default_matcher(method: Method, samples: SamplesByPerson) -> Matcher:
    """What a site with these people and no settings would serve."""
    return Matcher(method, method.fit(samples), default_threshold(method.name, len(samples)))


def probe_shots(matcher: Matcher, shots: Sequence[Shot], label: str = "Probing") -> list[Trial]:
    """The decision on the largest face of each image."""
    return spread(lambda shot: _probe(matcher, shot), shots, label)


def _capture(method: Method, shot: Shot) -> Sample | None:
    try:
        enrolled = enroll_photo(method, decode(storable(shot.photo())))
    except UnusableImageError:
        return None
    return unpack_sample(method, pack_sample(method, enrolled.sample))


def _probe(matcher: Matcher, shot: Shot) -> Trial:
    try:
        sightings = identify(matcher, shot.photo())
    except UnusableImageError:
        sightings = []
    if not sightings:
        return Trial(shot, None, Decision(Outcome.UNUSABLE))
    return Trial(shot, sightings[0].sample, sightings[0].decision, len(matcher.gallery.people))
