"""A clean gallery: all of a person's captures are one face, and no face has two names."""

from collections.abc import Sequence

import numpy as np

from vision.decisions import Candidate, Matcher
from vision.methods import METHODS
from vision.methods.base import Array, Method, Sample
from vision.methods.entry import StrayRule

DUPLICATE_CAPTURES = 3  # the most frontal: profiles would hide a match with someone's one portrait


def strays(method: Method, new: Sequence[Sample], accepted: Sequence[Sample]) -> set[int]:
    """The indexes in `new` of captures that show someone else.

    The person is whom the `accepted` captures show, or else the majority, or else the earliest capture.
    """
    rule, samples = METHODS[method.name].stray_rule, [*new, *accepted]
    if not rule or not new or len(samples) < 2:
        return set()
    features = np.array([sample.feature for sample in samples], np.float32)
    features /= np.linalg.norm(features, axis=1, keepdims=True).clip(1e-6)
    yaws = np.array([sample.yaw for sample in samples])
    if rule.mirror_order is not None:
        features[yaws < 0] = features[yaws < 0][:, rule.mirror_order]
        yaws = np.abs(yaws)
    cosines, gaps = features @ features.T, np.abs(yaws[:, None] - yaws)
    kept = np.arange(len(samples)) >= len(new)
    if not accepted:
        kept[(cosines >= max(rule.limits[0], rule.sitting[1])).sum(axis=1).argmax()] = True
    # The likeliest joins first, so that a full profile is judged with the poses that lead up to it.
    while not kept.all():
        pooled = cosines @ kept / np.sqrt(np.maximum(kept @ cosines @ kept, 1e-6))
        limits = np.interp(gaps[:, kept].min(axis=1), rule.gaps, rule.limits)
        room = np.where(kept, -np.inf, pooled - limits - rule.pooling_gain * (1 - 1 / kept.sum()))
        if room.max() < 0:
            break
        kept[np.where(room >= 0, pooled, -np.inf).argmax()] = True
    return set(np.flatnonzero(~kept).tolist()) if _can_judge(rule, cosines[kept][:, kept]) else set()


def duplicate_of(matcher: Matcher, person: int, samples: Sequence[Sample]) -> Candidate | None:
    """Someone other than `person` who is already enrolled with this face."""
    frontal = sorted(samples, key=lambda sample: abs(sample.yaw))[:DUPLICATE_CAPTURES]
    others = matcher.without(person).nearest(frontal, 1)
    return others[0] if others and others[0].distance <= matcher.threshold else None


def _can_judge(rule: StrayRule, cosines: Array) -> bool:
    count, likeness = rule.sitting
    nearest_other = (cosines - np.eye(len(cosines))).max(axis=1)
    return len(cosines) >= count and bool(np.median(nearest_other) >= likeness)
