"""What every benchmark shares: timing in turns, one pinned core, and the rows of the table."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

Timer = Callable[[], float]  # does the work once and gives the seconds that it took


@dataclass(frozen=True)
class Row:
    work: str
    result: str
    target: str = ""
    met: bool | None = None


def timer(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> Timer:
    """By default processor time, which other programs disturb least. Waiting needs `time.perf_counter`."""

    def timed() -> float:
        start = clock()
        work()
        return clock() - start

    return timed


def interleave(*timers: Timer, rounds: int = 15) -> list[list[float]]:
    """Each timer's seconds. They take turns, after one round of warming up, so drift hits all alike."""
    times = [[each() for each in timers] for _ in range(rounds + 1)]
    return [list(column) for column in zip(*times[1:], strict=True)]


@contextmanager
def one_core() -> Iterator[None]:
    """Keep this thread, and what it starts meanwhile, on one core. Only Linux can pin."""
    with threadpool_limits(1):
        if not hasattr(os, "sched_setaffinity"):
            yield
            return
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, {max(cores)})
        try:
            yield
        finally:
            os.sched_setaffinity(0, cores)


def time_row(work: str, seconds: Sequence[float], at_most_ms: float | None = None) -> Row:
    low, median, high = np.percentile(seconds, [25, 50, 75]) * 1000
    result = f"{_short(median)} ms ({_short(low)} to {_short(high)})"
    if at_most_ms is None:
        return Row(work, result)
    return Row(work, result, f"{at_most_ms:g} ms", bool(median <= at_most_ms))


def seconds_row(work: str, seconds: float, at_most: float | None = None) -> Row:
    result = f"{seconds:.2f} s"
    return Row(work, result) if at_most is None else Row(work, result, f"{at_most:g} s", seconds <= at_most)


def ratio_row(
    work: str, ours: Sequence[float], theirs: Sequence[float], at_least: float | None = None
) -> Row:
    """How many times faster we are, round by round."""
    low, median, high = np.percentile(np.divide(theirs, ours), [25, 50, 75])
    times = " against ".join(f"{_short(float(np.median(each)) * 1000)} ms" for each in (ours, theirs))
    result = f"{median:.1f}x ({low:.1f} to {high:.1f}), {times}"
    if at_least is None:
        return Row(work, result)
    return Row(work, result, f"{at_least:g}x", bool(median >= at_least))


def _short(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.{1 if abs(number) >= 3 else 2}f}"
