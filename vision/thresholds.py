"""The default threshold, which follows the method, the strictness and the number of people."""

import math
from enum import StrEnum

ALWAYS_ANSWER = -1


class Strictness(StrEnum):
    STRICT = "strict"
    BALANCED = "balanced"
    LENIENT = "lenient"


_FACTORS = {Strictness.STRICT: 0.92, Strictness.BALANCED: 1.0, Strictness.LENIENT: 1.08}
_FOR_ONE_PERSON = {"sface": 0.58, "lbph": 0.5, "histogram": 0.01}


def default_threshold(method_name: str, people: int, strictness: Strictness = Strictness.BALANCED) -> float:
    for_one = _FOR_ONE_PERSON.get(method_name, 2000)
    return for_one * (1 - 0.06 * math.log10(max(people, 1))) * _FACTORS[strictness]


def doubt_margin(method_name: str) -> float:
    """Two people whose distances differ by less than this are nearly equally close."""
    return 0.08 * _FOR_ONE_PERSON.get(method_name, 2000)
