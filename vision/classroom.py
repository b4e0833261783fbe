"""Finds the pupils of one class in a photo or a video. `benchmarks/bench_photos.py` measures it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import mode
from typing import NamedTuple, Self

from vision.crops import thumbnail
from vision.decisions import Decision, Matcher, Outcome, one_face_per_name
from vision.faces import Box
from vision.images import Photo
from vision.methods.base import Sample
from vision.pipeline import MAX_FACES, sample_faces
from vision.problems import Problem, UnusableImageError
from vision.quality import MIN_SIZE, Quality, assess
from vision.thresholds import Strictness, default_threshold
from vision.tracking import Tracker
from vision.tracking.tracker import SMALLEST
from vision.upright import TurnedPhoto, find_faces
from vision.video import Frame


class Seen(NamedTuple):
    portrait: bytes  # an upright JPEG
    box: Box | None  # None in a video
    person: int | None
    guess: int | None  # for the teacher to confirm
    turns: int = 0  # as `Face.turns`


@dataclass(frozen=True, eq=False, kw_only=True)
class ClassMatcher(Matcher):
    """Names only the members of one class.

    A stranger is less likely to resemble one of 30 pupils than one of 1,000, so the threshold is wider than
    the site's.
    """

    site: Matcher

    @classmethod
    def of(cls, site: Matcher, members: Collection[int]) -> Self:
        method, gallery = site.method, site.gallery
        others = set(gallery.people.tolist()) - (set(members) - site.hidden)
        if not method.incremental:  # its distances depend on everyone that it was trained on
            return cls(method, gallery, site.threshold, frozenset(others), site=site)
        own = method.update(gallery, dict.fromkeys(others, ()))
        wider = default_threshold(method.name, len(own.people))
        return cls(method, own, site.threshold * wider / site.preset(), site=site)

    def decide(self, samples: Sequence[Sample]) -> Decision:
        """Also checks the whole site, so that a pupil of another class never gets a look-alike's name."""
        decision, on_site = super().decide(samples), self.site.decide(samples)
        if on_site.nearest == decision.nearest:
            return decision.without_name() if on_site.outcome is Outcome.NOT_SURE else decision
        return Decision(Outcome.UNKNOWN) if on_site.person else decision.without_name()

    def threshold_at(self, strictness: Strictness) -> float:
        return self.threshold * self.preset(strictness) / self.preset()


def in_photo(matcher: ClassMatcher, photo: Photo) -> list[Seen]:
    faces = find_faces(matcher.method.detector, photo)
    if len(faces) > MAX_FACES:
        raise UnusableImageError(Problem.TOO_MANY_FACES)
    samples = sample_faces(matcher.method, photo, dict.fromkeys(faces, Quality(1, None)))
    # A single view of a small face names strangers more often, so it gets the Strict threshold.
    strict = replace(matcher, threshold=matcher.threshold_at(Strictness.STRICT))
    decisions = []
    for face in faces:
        decision = (strict if face.box.size < MIN_SIZE else matcher).decide([samples[face]])
        # A blurred or tiny face is never named, but its likeliest name saves the teacher a search.
        decisions.append(decision.without_name() if assess(photo, face, SMALLEST).problem else decision)
    seen = [
        Seen(thumbnail(photo, face.box, face.turns), face.box, one.person, _guess(matcher, one), face.turns)
        for face, one in zip(faces, one_face_per_name(decisions), strict=True)
    ]
    named = {one.person for one in seen}
    return [one._replace(guess=None) if one.guess in named else one for one in seen]


def stood_upright(photo: Photo, seen: Sequence[Seen]) -> tuple[Photo, list[Seen]]:
    """The photo turned so that most of its faces are upright, with their boxes moved to match."""
    turned = TurnedPhoto(photo, mode(one.turns for one in seen) if seen else 0)
    return turned, [one._replace(box=one.box and turned.box_from_original(one.box)) for one in seen]


def in_video(matcher: ClassMatcher, frames: Iterable[Frame]) -> list[Seen]:
    """One result for each visit that had a usable view of the face."""
    seen: list[Seen] = []
    for visit in Tracker(matcher).watch(frames):
        if len(seen) >= MAX_FACES:
            raise UnusableImageError(Problem.TOO_MANY_FACES)
        if visit.samples:
            portrait = thumbnail(visit.best.photo, visit.best.face_in_photo.box)
            seen.append(Seen(portrait, None, visit.decision.person, _guess(matcher, visit.decision)))
    return seen


def _guess(matcher: ClassMatcher, decision: Decision) -> int | None:
    near = decision.distance is not None and decision.distance <= matcher.threshold_at(Strictness.LENIENT)
    return decision.nearest if near and not decision.person else None
