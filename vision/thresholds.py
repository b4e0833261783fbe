"""The default threshold, which follows the method, the strictness and the number of people.

`research/fitting/fit_thresholds.py` measures strangers' distances and writes `thresholds.json`.
"""

import json
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from vision.methods import METHODS

FITTED = Path(__file__).with_name("thresholds.json")
ALWAYS_ANSWER = -1
SIZES = (1, 2, 5, 14, 40, 100, 300, 1000, 10_000, 100_000, 1_000_000)  # the people at each fitted value


class Strictness(StrEnum):
    STRICT = "strict"
    BALANCED = "balanced"
    LENIENT = "lenient"


def stranger_target(method_name: str, strictness: Strictness) -> float:
    """The share of strangers' faces that may be given a name."""
    return getattr(METHODS[method_name].stranger_targets, strictness)


def default_threshold(method_name: str, people: int, strictness: Strictness = Strictness.BALANCED) -> float:
    return between_sizes(_fitted()[method_name][strictness], people)


def between_sizes(thresholds: list[float], people: int) -> float:
    """The threshold for this many people, from one for each of SIZES."""
    return float(np.interp(np.log(max(people, 1)), np.log(SIZES), thresholds))


def doubt_margin(method_name: str) -> float:
    """Two people whose distances differ by less than this are nearly equally close."""
    return _fitted()[method_name]["margin"]


@cache
def _fitted() -> dict[str, dict[str, Any]]:
    return json.loads(FITTED.read_bytes())
