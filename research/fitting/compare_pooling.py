"""Compares ways to score a face against a person's sface captures, on both protocols.

    python -m research.fitting.compare_pooling FACES MODELS

FACES is as for `fit_thresholds`. A figure is the share missed at the threshold that names 0.1% of strangers.
"""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from research.fitting.fit_thresholds import Case, cases, measure
from vision.methods import NEURAL_METHOD, load_method
from vision.methods.base import Array, Method, Sample, SamplesByPerson

Score = Callable[[SamplesByPerson, Sequence[Sample]], Array]  # probes by people; higher is closer
STRANGERS_NAMED = 0.001
VIEW_WIDTH = 40  # degrees
RIVALS = 10


def features(samples: Sequence[Sample]) -> Array:
    return np.array([sample.feature for sample in samples])


def unit(rows: Array) -> Array:
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def pooled(weight: Callable[[Sample], float]) -> Score:
    def score(enrolled: SamplesByPerson, probes: Sequence[Sample]) -> Array:
        templates = np.array([np.array(list(map(weight, own))) @ features(own) for own in enrolled.values()])
        return features(probes) @ unit(templates).T

    return score


def nearest_capture(enrolled: SamplesByPerson, probes: Sequence[Sample]) -> Array:
    shown = features(probes)
    return np.array([(shown @ features(own).T).max(axis=1) for own in enrolled.values()]).T


def with_views(enrolled: SamplesByPerson, probes: Sequence[Sample]) -> Array:
    shown, yaws = features(probes), np.array([[probe.yaw] for probe in probes])
    by_view = []
    for own in enrolled.values():
        weights = np.exp(-0.5 * ((yaws - [sample.yaw for sample in own]) / VIEW_WIDTH) ** 2)
        by_view.append((unit(weights @ features(own)) * shown).sum(axis=1))
    return (np.transpose(by_view) + pooled(lambda _: 1)(enrolled, probes)) / 2


def less_rivals(enrolled: SamplesByPerson, probes: Sequence[Sample]) -> Array:
    scores = pooled(lambda _: 1)(enrolled, probes)
    return scores - np.sort(scores)[:, -RIVALS - 1 : -1].mean(axis=1, keepdims=True) / 2


def served(method: Method) -> Score:
    def score(enrolled: SamplesByPerson, probes: Sequence[Sample]) -> Array:
        gallery = method.fit(enrolled)
        return -np.array([method.distances(gallery, probe) for probe in probes])

    return score


def missed(score: Score, case: Case) -> float:
    people = list(case.enrolled)
    members = [(person, sample) for person, sample in case.probes if person in case.enrolled]
    scores = score(case.enrolled, [sample for _, sample in members])
    own = scores[np.arange(len(members)), [people.index(person) for person, _ in members]]
    if outsiders := [sample for person, sample in case.probes if person not in case.enrolled]:
        strangers = [score(case.enrolled, outsiders)]
    else:
        strangers = [
            score({p: case.enrolled[p] for p in people if p != out}, [s for p, s in members if p == out])
            for out in people
        ]
    best = np.sort(np.concatenate([rows.max(axis=1) for rows in strangers]))[::-1]
    return float(np.mean(own <= best[int(STRANGERS_NAMED * len(best))]))


def main(faces: Path, models: Path) -> None:
    method = load_method(NEURAL_METHOD, models)
    compared = [case for case in cases(measure(method, faces)) if not case.name.startswith("ORL")]
    scores = {
        "Nearest capture": nearest_capture,
        "Pooled": pooled(lambda _: 1),
        "Pooled by quality": pooled(lambda sample: sample.quality),
        "Pooled and per view": with_views,
        "Pooled, less the rivals": less_rivals,
        "Pooled, centred (served)": served(method),
    }
    print(" " * 24, *(f"{case.name:>22}" for case in compared))
    for name, score in scores.items():
        print(f"{name:24}", *(f"{missed(score, case):22.2%}" for case in compared))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
