"""The pose protocol: enroll one head turn, probe with another. It also runs on any folder of Name/*.jpg."""

from itertools import groupby
from pathlib import Path

from research.evaluation.datasets import Dataset, DatasetError, Layout, Shot, open_dataset, pose_protocol
from research.evaluation.experiments import LoadMethod
from research.evaluation.progress import tracked
from research.evaluation.protocol_report import Comparison, protocol_report
from research.evaluation.results import Report
from research.evaluation.scores import Scores
from research.evaluation.trials import Trial, default_matcher, enroll_shots, probe_shots
from vision.methods import NEURAL_METHOD
from vision.methods.base import Method, SamplesByPerson

MAX_FOLDS = 20  # with more people than this, several are left out at a time


def run(folder: Path, method_name: str | None, load: LoadMethod) -> Report:
    dataset = open_dataset(folder, Layout.HEAD_POSE, Layout.PLAIN)
    posed = dataset.layout is Layout.HEAD_POSE
    enrolled, probes = pose_protocol(dataset) if posed else split_in_half(dataset)
    profiles = [s for s in dataset.shots if s.series == 2 and abs(s.tilt) <= 30 and abs(s.pan) == 90]
    method = load(method_name or NEURAL_METHOD)
    samples = enroll_shots(method, enrolled)
    matcher = default_matcher(method, samples)
    members = probe_shots(matcher, probes + profiles)
    everything = Scores(members, as_strangers(method, samples, members))
    scores = everything.where(lambda trial: abs(trial.shot.pan) < 90)
    summary = (
        f"{sum(map(len, samples.values()))} of {len(enrolled)} images were accepted for enrollment, and "
        f"{len(probes)} others probed. For strangers, each probe is repeated with its person left out."
    )
    extras = [_by_range(everything)] if posed else []
    return protocol_report("pose", summary, matcher, scores, everything.by_yaw(labelled=posed), *extras)


def split_in_half(dataset: Dataset) -> tuple[list[Shot], list[Shot]]:
    """The first half of each person's photos to enroll, and the rest to probe with."""
    enrolled: list[Shot] = []
    probes: list[Shot] = []
    for _, group in groupby(dataset.shots, lambda shot: shot.person):
        shots = list(group)
        half = (len(shots) + 1) // 2
        enrolled += shots[:half]
        probes += shots[half:]
    if not probes:
        raise DatasetError(
            "Expected Name/*.jpg with two or more photos of a person: one enrolls, one probes."
        )
    return enrolled, probes


def as_strangers(method: Method, samples: SamplesByPerson, members: list[Trial]) -> list[Trial]:
    strangers: list[Trial] = []
    for fold in tracked(sorted({trial.shot.person % MAX_FOLDS for trial in members}), "Leaving people out"):
        others = {person: samples[person] for person in samples if person % MAX_FOLDS != fold}
        if others:
            matcher = default_matcher(method, others)
            strangers += [
                trial.against(matcher) for trial in members if trial.shot.person % MAX_FOLDS == fold
            ]
    return strangers


def _by_range(scores: Scores) -> Comparison:
    groups = {
        "near frontal": scores.where(lambda trial: abs(trial.shot.tilt) <= 15 and abs(trial.shot.pan) <= 30),
        "full profile": scores.where(lambda trial: abs(trial.shot.pan) == 90),
    }
    text = "Near frontal is tilt within 15 and pan within 30. Full profiles (pan 90) are not in the totals."
    return Comparison("range", "Near frontal and full profile", text, groups)
