"""Error rates on people who took no part in fitting the thresholds that judge them.

    python -m research.fitting.cross_validate FACES MODELS

Each set's people are split in two. Thresholds are fitted on one half and judge the other half's faces, and
then the halves swap. The gallery holds everybody, so that the figures are for the protocol's full size.
"""

import sys
from functools import partial
from pathlib import Path

from research.evaluation.pose import as_strangers
from research.evaluation.results import percent
from research.evaluation.scores import Scores
from research.evaluation.trials import Trial, default_matcher
from research.fitting.fit_thresholds import Measured, fit_method, measure
from vision.methods import NEURAL_METHOD, load_method
from vision.methods.base import Method, SamplesByPerson
from vision.thresholds import Strictness, between_sizes


def cross_validate(method: Method, measured: Measured) -> dict[tuple[str, Strictness], Scores]:
    fits = [fit_method(method, _without(half, measured)) for half in (0, 1)]
    results = {}
    for name, (enrolled, trials) in measured.items():
        scores = _scores(method, enrolled, trials)
        for level in Strictness:
            first, second = (
                scores.where(partial(_is_in, half)).at(
                    method.name, partial(between_sizes, fit[level]), fit["margin"]
                )
                for half, fit in enumerate(fits)
            )
            results[name, level] = Scores(
                [*first.members, *second.members], [*first.strangers, *second.strangers]
            )
    return results


def _is_in(half: int, trial: Trial) -> bool:
    return trial.shot.person % 2 == half


def _without(half: int, measured: Measured) -> Measured:
    return {
        name: (
            {person: own for person, own in enrolled.items() if person % 2 != half},
            [trial for trial in trials if not _is_in(half, trial)],
        )
        for name, (enrolled, trials) in measured.items()
    }


def _scores(method: Method, enrolled: SamplesByPerson, trials: list[Trial]) -> Scores:
    """A set that has no strangers of its own gets them by leaving people out."""
    matcher = default_matcher(method, enrolled)
    members = [trial.against(matcher) for trial in trials if trial.shot.part != "strangers"]
    strangers = [trial.against(matcher) for trial in trials if trial.shot.part == "strangers"]
    return Scores(members, strangers or as_strangers(method, enrolled, members))


def main(faces: Path, models: Path) -> None:
    method = load_method(NEURAL_METHOD, models)
    for (name, level), scores in cross_validate(method, measure(method, faces)).items():
        print(f"{name}, {level}")
        for kind, rate in scores.rates().items():
            print(f"  {kind:16}{rate}, {percent(rate.low)} to {percent(rate.high)}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
