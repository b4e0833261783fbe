"""A site's own captures as an experiment: some are held out, and shown to a gallery of the rest."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from vision.decisions import Matcher
from vision.methods.base import CannotTrainError, Method, Sample, SamplesByPerson

PROBE_POSES = (-45, 15, 60)  # the same for every number of poses, so that the results compare
TRAINING_ORDER = (0, -30, 30, -60, 45, -15, 75, -75)
POSE_COUNTS = (1, 2, 3, 5, 8)
DISTANCE_FOLDS = 3


class Posed(NamedTuple):
    pose: int
    sample: Sample | None  # None when the method's detector does not find the face


class Tally(NamedTuple):
    probes: int = 0
    first: int = 0  # the right person was nearest
    named: int = 0  # and was given their name at the default threshold
    wrong: int = 0


Faces = Mapping[int, Sequence[Posed]]
Split = Callable[[Sequence[Posed]], tuple[Sequence[Posed], Sequence[Posed]]]  # to train on, to probe with


def leave_pose_out(method: Method, faces: Faces, pose: int) -> Tally:
    """Holds out one pose and probes with it. Someone who has only that pose has one capture held out."""

    def split(own: Sequence[Posed]) -> tuple[Sequence[Posed], Sequence[Posed]]:
        if others := [capture for capture in own if capture.pose != pose]:
            return others, [capture for capture in own if capture.pose == pose]
        return (own[1:], own[:1]) if len(own) > 1 else (own, [])

    return _tally(method, faces, split)


def train_on_poses(method: Method, faces: Faces, count: int) -> Tally:
    """Enrolls `count` poses of each person.

    Those with fewer, or no frontal one, are enrolled but not probed.
    """

    def split(own: Sequence[Posed]) -> tuple[Sequence[Posed], Sequence[Posed]]:
        poses = [pose for pose in TRAINING_ORDER if any(capture.pose == pose for capture in own)][:count]
        tried = len(poses) == count and poses[0] == TRAINING_ORDER[0]
        training = [capture for capture in own if capture.pose in poses]
        return training, [capture for capture in own if tried and capture.pose in PROBE_POSES]

    return _tally(method, faces, split)


def own_and_other_distances(
    live: Matcher, samples: SamplesByPerson
) -> Iterator[tuple[float | None, float | None]]:
    """For a few held-out captures of each person: the distance to that person, and to the nearest other."""
    method = live.method
    for fold in range(DISTANCE_FOLDS):
        held = {
            person: (person + fold * len(own) // min(len(own), DISTANCE_FOLDS)) % len(own)
            for person, own in samples.items()
            if fold < len(own)
        }
        rest = {
            person: [sample for index, sample in enumerate(own) if index != held.get(person)] or own
            for person, own in samples.items()
        }
        try:
            gallery = method.update(live.gallery, rest) if method.incremental else method.fit(rest)
        except CannotTrainError:
            continue
        matcher = replace(live, gallery=gallery)
        for person, index in held.items():
            probe = [samples[person][index]]
            other = matcher.without(person).nearest(probe, 1)
            own = matcher.distance_to(person, probe) if len(samples[person]) > 1 else None
            yield own, other[0].distance if other else None


def _tally(method: Method, faces: Faces, split: Split) -> Tally:
    halves = {person: split(own) for person, own in faces.items()}
    probes = [(person, capture.sample) for person, (_, held) in halves.items() for capture in held]
    if not probes:
        return Tally()
    try:
        gallery = method.fit({p: [c.sample for c in kept if c.sample] for p, (kept, _) in halves.items()})
    except CannotTrainError:
        return Tally()
    matcher = Matcher.balanced(method, gallery)
    decisions = [(person, matcher.decide([sample])) for person, sample in probes if sample]
    return Tally(
        len(probes),
        sum(decision.nearest == person for person, decision in decisions),
        sum(decision.person == person for person, decision in decisions),
        sum(decision.person not in (None, person) for person, decision in decisions),
    )
