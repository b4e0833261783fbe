"""The set-up and figures of Gunawan and Prasetyo, "Face Recognition Performance in Facing Pose Variation"."""

from typing import NamedTuple


class Variation(NamedTuple):
    name: str
    front: tuple[int, ...]  # Table II, in degrees
    side: tuple[int, ...]  # on each side
    accuracy: float  # Table III
    load_ms: tuple[int, int, int]  # Table V: front, left, right

    @property
    def pans(self) -> set[int]:
        return {*self.front, *self.side, *(-pan for pan in self.side)}


VARIATIONS = (
    Variation("I", (0,), (45,), 0.4656, (17, 9, 9)),
    Variation("II", (0,), (30, 60), 0.5848, (19, 33, 33)),
    Variation("III", (-15, 15), (30, 60), 0.6454, (43, 32, 32)),  # printed as 0, but counted as six images
    Variation("IV", (-15, 15), (45, 60, 75), 0.6320, (42, 72, 72)),
    Variation("V", (-15, 0, 15), (30, 45, 60, 75), 0.6991, (81, 126, 128)),
)

# Table I: each person's detected and correct faces.
PEOPLE = (
    (158, 89), (201, 130), (214, 156), (147, 102), (101, 74),
    (71, 38), (158, 133), (64, 62), (185, 138), (150, 91),
)  # fmt: skip

# Table IV: the faces accepted and correct under each threshold.
THRESHOLDS = {1000: (15, 15), 2000: (337, 332), 3000: (926, 743), 4000: (1276, 944), 5000: (1417, 1006)}
