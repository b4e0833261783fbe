"""A clean gallery: all of a person's captures are one face, and no face has two names."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.decisions import Candidate, Matcher
from vision.methods import NEURAL_METHOD
from vision.methods.base import Method, Sample

SAME_PERSON = 0.68


def strays(method: Method, new: Sequence[Sample], accepted: Sequence[Sample]) -> set[int]:
    """The indexes in `new` of captures that show someone else. The `accepted` ones are trusted."""
    if method.name != NEURAL_METHOD or not new:
        return set()
    features = np.array([sample.feature for sample in (*new, *accepted)], np.float32)
    linked = 1 - features @ features.T < SAME_PERSON
    kept = np.arange(len(features)) >= len(new) if accepted else linked[linked.sum(axis=1).argmax()]
    for _ in new:
        kept = linked[kept].any(axis=0)
    return {index for index in range(len(new)) if not kept[index]}


def duplicate_of(matcher: Matcher, person: int, samples: Sequence[Sample]) -> Candidate | None:
    """Someone other than `person` who is already enrolled with this face."""
    others = replace(matcher, hidden=matcher.hidden | {person}).nearest(samples, 1)
    return others[0] if others and others[0].distance <= matcher.threshold else None
