"""Shares with confidence intervals."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from research.evaluation.results import percent

Z_95 = 1.96


@dataclass(frozen=True)
class Rate:
    count: int
    total: int
    rate: float | None  # None when there were no trials
    low: float
    high: float

    def __str__(self) -> str:
        return f"{percent(self.rate)} ({self.count} of {self.total})"


def measure_rate(trials: Iterable[tuple[int, bool]]) -> Rate:
    """The share of (person, outcome) trials that are true, with its 95% Wilson interval.

    One person's trials are correlated, so the interval uses the effective sample size of a clustered sample.
    """
    counts: Counter[int] = Counter()
    totals: Counter[int] = Counter()
    for person, outcome in trials:
        counts[person] += outcome
        totals[person] += 1
    count, total = counts.total(), totals.total()
    if not total:
        return Rate(0, 0, None, 0.0, 1.0)
    share = count / total
    variance = sum((counts[person] - share * totals[person]) ** 2 for person in totals) / total**2
    effective = min(total, share * (1 - share) / variance) if variance > 1e-15 else total
    pull = Z_95**2 / effective
    middle = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Rate(
        count, total, share, max(min(middle - reach, share), 0.0), min(max(middle + reach, share), 1.0)
    )
