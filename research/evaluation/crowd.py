"""The crowd protocol: many people with a few photos each, and strangers who were never enrolled."""

from pathlib import Path

from research.evaluation.datasets import CROWD_PARTS, DatasetError, Layout, open_dataset
from research.evaluation.experiments import LoadMethod
from research.evaluation.progress import tracked
from research.evaluation.protocol_report import Comparison, protocol_report
from research.evaluation.results import Report
from research.evaluation.scores import Scores
from research.evaluation.trials import Trial, default_matcher, enroll_shots, probe_shots
from vision.methods import NEURAL_METHOD
from vision.methods.base import CannotTrainError, Method, SamplesByPerson

SMALLER_SITES = (1, 10, 100)
GALLERIES_PER_SIZE = 10


def run(folder: Path, method_name: str | None, load: LoadMethod) -> Report:
    dataset = open_dataset(folder, Layout.CROWD)
    enrolled, probes, strangers = ([s for s in dataset.shots if s.part == part] for part in CROWD_PARTS)
    known = {shot.person for shot in enrolled}
    for shot in probes + strangers:
        if (shot.person in known) != (shot.part == "probes"):
            raise DatasetError(
                f"{shot.path.parent} is misplaced. Expected every name in probes/, and none in strangers/, "
                "to have photos in enrolled/."
            )
    method = load(method_name or NEURAL_METHOD)
    samples = enroll_shots(method, enrolled)
    matcher = default_matcher(method, samples)
    scores = Scores(probe_shots(matcher, probes), probe_shots(matcher, strangers, "Probing with strangers"))
    sizes = {
        size: _smaller_sites(method, samples, scores, size) for size in SMALLER_SITES if size < len(samples)
    }
    text = (
        f"Each smaller size adds up as many as {GALLERIES_PER_SIZE} galleries, at its own default threshold."
    )
    by_size = Comparison("people", "By the number of people", text, sizes | {len(samples): scores})
    summary = (
        f"{sum(map(len, samples.values()))} of {len(enrolled)} photos were accepted for enrollment. "
        f"{len(probes)} other photos of those people, and {len(strangers)} of strangers, probed."
    )
    return protocol_report("crowd", summary, matcher, scores, scores.by_yaw(labelled=False), by_size)


def _smaller_sites(method: Method, samples: SamplesByPerson, scores: Scores, size: int) -> Scores:
    """The same probes against galleries of `size` people, no two of which share a person."""
    probed = {trial.shot.person for trial in scores.members}
    # People with probes come first, so that small galleries have probes too.
    people = sorted(samples, key=lambda person: person not in probed)
    members: list[Trial] = []
    strangers: list[Trial] = []
    for start in tracked(range(0, len(people) - size + 1, size)[:GALLERIES_PER_SIZE], f"Galleries of {size}"):
        chosen = {person: samples[person] for person in people[start : start + size]}
        try:
            matcher = default_matcher(method, chosen)
        except CannotTrainError:
            continue
        members += [trial.against(matcher) for trial in scores.members if trial.shot.person in chosen]
        strangers += [trial.against(matcher) for trial in scores.strangers]
    return Scores(members, strangers)
