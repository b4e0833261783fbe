"""The error rates of open-set identification."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from research.evaluation.rates import Rate, measure_rate
from research.evaluation.trials import Trial
from vision.decisions import judge

YAW_STEP = 15


@dataclass(frozen=True)
class Scores:
    members: Sequence[Trial]  # faces of people in the gallery
    strangers: Sequence[Trial]

    def rates(self) -> dict[str, Rate]:
        return {
            "rank_1": _rate(self.members, lambda trial: trial.decision.nearest == trial.shot.person),
            "missed": _rate(self.members, lambda trial: trial.decision.person != trial.shot.person),
            "wrong_names": _rate(self.members, lambda t: t.decision.person not in (None, t.shot.person)),
            "strangers_named": _rate(self.strangers, lambda trial: trial.decision.person is not None),
        }

    def data(self) -> dict[str, Any]:
        return {key: asdict(rate) for key, rate in self.rates().items()}

    def at(self, method_name: str, threshold: Callable[[int], float], margin: float = 0) -> "Scores":
        """The same trials, judged at another threshold, which may follow the number of people."""
        members, strangers = (
            [
                replace(t, decision=judge(method_name, t.decision.candidates, threshold(t.people), margin))
                for t in trials
            ]
            for trials in (self.members, self.strangers)
        )
        return Scores(members, strangers)

    def where(self, keep: Callable[[Trial], bool]) -> "Scores":
        return Scores(list(filter(keep, self.members)), list(filter(keep, self.strangers)))

    def by_yaw(self, labelled: bool) -> dict[int, "Scores"]:
        """By the labelled pan, or else by the measured yaw of the faces that were found."""
        groups: dict[int, tuple[list[Trial], list[Trial]]] = defaultdict(lambda: ([], []))
        for kind, trials in enumerate((self.members, self.strangers)):
            for trial in trials:
                if labelled:
                    groups[trial.shot.pan][kind].append(trial)
                elif trial.sample:
                    groups[round(trial.sample.yaw / YAW_STEP) * YAW_STEP][kind].append(trial)
        return {yaw: Scores(*groups[yaw]) for yaw in sorted(groups)}


def _rate(trials: Sequence[Trial], happened: Callable[[Trial], bool]) -> Rate:
    return measure_rate((trial.shot.person, happened(trial)) for trial in trials)
