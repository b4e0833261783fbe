"""A clean gallery: all of a person's captures are one face, and no face has two names."""

from collections.abc import Sequence

import numpy as np

from vision.decisions import Candidate, Matcher
from vision.methods import METHODS
from vision.methods.base import Array, Method, Sample
from vision.methods.entry import StrayRule

DUPLICATE_CAPTURES = 3  # only the most frontal are compared: profiles match an enrolled portrait poorly


def matching(method: Method, new: Sequence[Sample], face: Sequence[Sample]) -> list[int]:
    """The indexes of the captures in `new` that show the same person as `face`.

    This is single-linkage clustering: a capture joins if its cosine to `face`, or to a capture that has
    joined, reaches `rule.link`. That limit is high, because one false link would bring in all of a stranger's
    poses.
    """
    rule = METHODS[method.name].stray_rule
    if not rule or not new or not face:
        return []
    features, _ = _comparable(rule, [*new, *face])
    linked = features[: len(new)] @ features.T >= rule.link
    joined = np.arange(len(features)) >= len(new)
    while (joining := np.flatnonzero(linked[:, joined].any(axis=1) & ~joined[: len(new)])).size:
        joined[joining] = True
    return np.flatnonzero(joined[: len(new)]).tolist()


def majority(method: Method, samples: Sequence[Sample], batches: Sequence[int] = ()) -> list[int]:
    """For a first enrollment, the indexes of the captures that show the most frequent face.

    If two faces tie, the one from the earlier batch wins, as it would if the other had been sent later. A tie
    within one batch keeps none.
    """
    rule, left = METHODS[method.name].stray_rule, np.arange(len(samples))
    if not rule or len(samples) < 2:
        return left.tolist()
    features, yaws = _comparable(rule, samples)
    cosines, gaps = features @ features.T, np.abs(yaws[:, None] - yaws)
    faces = []
    while left.size:
        kept = _one_face(rule, cosines[np.ix_(left, left)], gaps[np.ix_(left, left)])
        faces.append(left[kept].tolist())
        left = left[~kept]
    ranks = [(-len(face), min(batches[i] for i in face) if batches else 0) for face in faces]
    return faces[ranks.index(min(ranks))] if ranks.count(min(ranks)) == 1 else []


def duplicate_of(matcher: Matcher, person: int, samples: Sequence[Sample]) -> Candidate | None:
    """Someone other than `person` who is already enrolled with this face."""
    frontal = sorted(samples, key=lambda sample: abs(sample.yaw))[:DUPLICATE_CAPTURES]
    others = matcher.without(person).nearest(frontal, 1)
    return others[0] if others and others[0].distance <= matcher.threshold else None


def likeness(rule: StrayRule, sample: Sample, face: Sequence[Sample]) -> float:
    """The greatest cosine between a sample and those of a face, to compare with `rule.link`."""
    features, _ = _comparable(rule, [sample, *face])
    return float((features[1:] @ features[0]).max())


def _comparable(rule: StrayRule, samples: Sequence[Sample]) -> tuple[Array, Array]:
    """Features of unit length, and their yaws."""
    features = np.array([sample.feature for sample in samples], np.float32)
    features /= np.linalg.norm(features, axis=1, keepdims=True).clip(1e-6)
    yaws = np.array([sample.yaw for sample in samples])
    if rule.mirror_order is not None:
        features[yaws < 0] = features[yaws < 0][:, rule.mirror_order]
        yaws = np.abs(yaws)
    return features, yaws


def _one_face(rule: StrayRule, cosines: Array, gaps: Array) -> Array:
    """A mask of the captures that show one face, grown from the capture that resembles the most others.

    If the method cannot judge so few captures, all are kept.
    """
    kept = np.zeros(len(cosines), bool)
    kept[(cosines >= max(rule.limits[0], rule.sitting[1])).sum(axis=1).argmax()] = True
    # The likeliest joins first, so that a full profile is judged with the poses that lead up to it.
    while not kept.all():
        pooled = cosines @ kept / np.sqrt(np.maximum(kept @ cosines @ kept, 1e-6))
        limits = np.interp(gaps[:, kept].min(axis=1), rule.gaps, rule.limits)
        room = np.where(kept, -np.inf, pooled - limits - rule.pooling_gain * (1 - 1 / kept.sum()))
        if room.max() < 0:
            break
        kept[np.where(room >= 0, pooled, -np.inf).argmax()] = True
    return kept if _can_judge(rule, cosines[kept][:, kept]) else np.ones_like(kept)


def _can_judge(rule: StrayRule, cosines: Array) -> bool:
    count, likeness = rule.sitting
    nearest_other = (cosines - np.eye(len(cosines))).max(axis=1)
    return len(cosines) >= count and bool(np.median(nearest_other) >= likeness)
