"""Synthetic films with known visits: heads from the second Head Pose series turn while they cross."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from research.evaluation.datasets import Dataset, Shot
from vision.faces import POSES
from vision.images import Photo, Pixels, decode, encode_jpeg
from vision.video import RATE, Frame

WIDTH, HEIGHT = 640, 360
TILTS = (-30, -15, 0, 15, 30)
HEAD_SPAN = 1.8  # times the set's face box, which leaves out the forehead
JPEG_QUALITY = 80


@dataclass(frozen=True, eq=False)
class Walk:
    """One true visit."""

    shots: Sequence[Shot]  # shown in turn
    start: float
    end: float
    path: tuple[complex, complex]  # the head's first and last centre
    side: int  # of the square that holds the head, in pixels

    @property
    def person(self) -> int:
        return self.shots[0].person

    def progress(self, time: float) -> float:
        return (time - self.start) / (self.end - self.start)

    def centre(self, time: float) -> complex:
        return self.path[0] + (self.path[1] - self.path[0]) * self.progress(time)


Film = list[Walk]  # the furthest from the camera first


class Director:
    def __init__(self, dataset: Dataset, seed: int = 0) -> None:
        self._shots = {(s.person, s.tilt, s.pan): s for s in dataset.shots if s.series == 2}
        self._people = len(dataset.names)
        self._random = np.random.default_rng(seed)

    def crossing(self, sides: tuple[int, int] = (80, 160)) -> Film:
        """Two pairs of people. In each, one passes in front of the other."""
        uniform, walks = self._random.uniform, []
        for index, person in enumerate(self._cast(4)):
            lane, start = HEIGHT * (1 + index // 2 * 2) / 4, uniform(0, 1.5)
            ends = [complex(x, lane + uniform(-10, 10)) for x in (80, WIDTH - 80)]
            path, side = (ends[index % 2], ends[1 - index % 2]), round(uniform(*sides))
            walks.append(Walk(self._sweep(person), start, start + uniform(2.5, 4), path, side))
        return sorted(walks, key=lambda walk: walk.side)

    def small(self) -> Film:
        """The same, with faces of about 24 to 32 pixels."""
        return self.crossing((31, 41))

    def cuts(self) -> Film:
        """Four people, one straight after the other in the same place, each in the pose of the last."""
        middle, poses = complex(WIDTH, HEIGHT) / 2, [(s.tilt, s.pan) for s in self._sweep(0)]
        poses = poses[: self._random.integers(4, len(poses))]
        return [
            Walk(
                [self._shots[person, *p] for p in poses[:: (-1) ** n]],
                2 * n,
                2 * n + 2,
                (middle, middle),
                150,
            )
            for n, person in enumerate(self._cast(4))
        ]

    def long(self) -> Film:
        """Two people who stay for a minute, and go through all 55 poses twice."""
        walks = []
        for index, person in enumerate(self._cast(2)):
            rows = [[self._shots[person, tilt, pan] for pan in POSES] for tilt in TILTS]
            shots = [shot for number, row in enumerate(rows) for shot in row[:: (-1) ** number]]
            shots = np.roll(np.array(shots + shots[::-1]), self._random.integers(len(shots))).tolist()
            path = complex(120 + 300 * index, 150), complex(220 + 300 * index, 210)
            walks.append(Walk(shots, 0, 60, path, round(self._random.uniform(80, 160))))
        return walks

    def _cast(self, count: int) -> list[int]:
        return self._random.choice(self._people, count, replace=False).tolist()

    def _sweep(self, person: int) -> list[Shot]:
        tilt, way = int(self._random.choice(TILTS)), int(self._random.choice([-1, 1]))
        return [self._shots[person, tilt, pan] for pan in POSES[::way]]


def frames(film: Film, rate: float = RATE) -> Iterator[Frame]:
    for number in range(int(max(walk.end for walk in film) * rate)):
        time, canvas = number / rate, np.full((HEIGHT, WIDTH, 3), 190, np.uint8)
        for walk in film:
            if walk.start <= time < walk.end:
                head, mask = _head(walk.shots[int(walk.progress(time) * len(walk.shots))], walk.side)
                corner = walk.centre(time) - complex(walk.side, walk.side) / 2
                left, top = max(round(corner.real), 0), max(round(corner.imag), 0)
                place = canvas[top : top + walk.side, left : left + walk.side]
                shown = np.s_[: place.shape[0], : place.shape[1]]
                np.copyto(place, head[shown], where=mask[shown])
        yield Frame(time, Photo(decode(encode_jpeg(canvas, JPEG_QUALITY)).pixels()))


@lru_cache(maxsize=64)
def _head(shot: Shot, side: int) -> tuple[Pixels, np.ndarray]:
    square = shot.annotated_box().grown(HEAD_SPAN)
    head = shot.photo().region(square, side / square.size)
    mask = cv2.ellipse(
        np.zeros((side, side), np.uint8), ((side / 2, side / 2), (side * 0.85, side), 0), (1,), -1
    )
    return head, mask[..., None] > 0
