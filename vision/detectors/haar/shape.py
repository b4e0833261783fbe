"""From a cascade's rough box to five landmarks and a yaw, by a few rounds of linear regression.

Each round cuts the face by the last estimate and reads a better one off the patch's gradient histograms.
The coefficients come from `research/fitting/fit_haar_shape.py`, fitted on the Head Pose Image Database
(N. Gourier, D. Hall and J. L. Crowley, "Estimating Face Orientation from Robust Detection of Salient Facial
Features", Pointing 2004).
"""

import cmath
import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.detectors.haar.cascades import Hit
from vision.detectors.haar.pyramid import Frame, Pyramid
from vision.faces import View

Points = NDArray[np.complex128]
Floats = NDArray[np.float32]

COEFFICIENTS = Path(__file__).with_name("shape.npz")

# A plain head's eyes, nose tip and mouth corners. The unit is the distance from the eyes to the mouth.
HEAD_X = np.array([-0.48, 0.48, 0, -0.41, 0.41])
HEAD_Y = np.array([-0.42, -0.42, 0.1, 0.58, 0.58])
HEAD_DEPTH = np.array([0.45, 0.45, 0.85, 0.45, 0.45])
MIRRORED_ORDER = [1, 0, 2, 4, 3]
TURN_PER_DEGREE = math.radians(0.85)  # landmarks rotate a little less than the labelled yaw

UNITS_PER_HIT = 2.5
FIRST_YAW = {View.FRONT: 0.0, View.LEFT: -50.0, View.RIGHT: 50.0}
SIDE_YAW = 35  # faces turned further than this have regressions of their own
SPANS = (3.4, 3.0, 2.6, 2.6)  # what each round sees, in units
TURN_WEIGHT = 0.45
PATCH = 64
_gradients = cv2.HOGDescriptor((PATCH, PATCH), (16, 16), (8, 8), (8, 8), 12, 1, -1, 0, 0.2, True, 64, True)


def head_at(yaw: float) -> Points:
    turn = yaw * TURN_PER_DEGREE
    return HEAD_X * math.cos(turn) - HEAD_DEPTH * math.sin(turn) + 1j * HEAD_Y


def mirrored(points: Points) -> Points:
    return -points.conj()[MIRRORED_ORDER]


@dataclass(frozen=True, eq=False)
class Shape:
    points: Points  # in the photo
    yaw: float

    @classmethod
    def from_hit(cls, hit: Hit) -> "Shape":
        x, y, side, _ = hit.box
        yaw = FIRST_YAW[hit.view]
        unit = cmath.rect(side / UNITS_PER_HIT, math.radians(hit.lean))
        return cls(complex(x + side / 2, y + side / 2) + head_at(yaw) * unit, yaw)

    @cached_property
    def frame(self) -> Frame:
        """The least-squares similarity transform from the model head, at this yaw, to these points."""
        head = head_at(self.yaw)
        middle = head.sum() / len(head)
        unit = np.vdot(head - middle, self.points) / np.vdot(head - middle, head - middle)
        return Frame(complex(self.points.sum() / len(head) - unit * middle), complex(unit))

    @property
    def is_side(self) -> bool:
        return abs(self.yaw) > SIDE_YAW

    def describe(self, pyramid: Pyramid, span: float, mirror: bool) -> Floats:
        """The patch's gradient histograms, and a constant for the intercept."""
        histograms = _gradients.compute(pyramid.cut(self.frame, span, PATCH, mirror))
        return np.append(histograms, np.float32(1))

    def asymmetry(self, pyramid: Pyramid) -> Floats:
        return self.describe(pyramid, SPANS[0], False) - self.describe(pyramid, SPANS[0], True)

    def encode(self, truth: "Shape", mirror: bool) -> Floats:
        """The regression's target: the true landmarks and yaw, relative to this shape's frame."""
        points = (truth.points - self.frame.centre) / self.frame.unit
        points, yaw = (mirrored(points), -truth.yaw) if mirror else (points, truth.yaw)
        return np.append(points.view(np.float64), yaw / 90).astype(np.float32)

    def decode(self, answer: Floats, mirror: bool) -> "Shape":
        points, yaw = answer[:-1].astype(np.float64).view(np.complex128), float(answer[-1].clip(-1, 1)) * 90
        points, yaw = (mirrored(points), -yaw) if mirror else (points, yaw)
        return Shape(self.frame.centre + self.frame.unit * points, yaw)

    def mirrors(self) -> tuple[bool, ...]:
        """Whether to mirror the patch. A profile is read facing left, and a frontal face both ways."""
        return (self.yaw < 0,) if self.is_side else (False, True)


def mean_shape(shapes: list[Shape]) -> Shape:
    points = np.add.reduce([shape.points for shape in shapes]) / len(shapes)
    return Shape(points, sum(shape.yaw for shape in shapes) / len(shapes))


@dataclass(frozen=True, eq=False)
class ShapeModel:
    rounds: Floats  # round, front or side, answer, feature
    likeness: Floats  # front or side, feature: the log-odds that the last patch shows a face
    turn: Floats  # feature: the yaw, from what differs between a wide patch and its mirror image

    @classmethod
    def load(cls, file: Path = COEFFICIENTS) -> "ShapeModel":
        with np.load(file) as stored:
            return cls(**{name: array.astype(np.float32) for name, array in stored.items()})

    def step(self, pyramid: Pyramid, shape: Shape, number: int) -> tuple[Shape, float]:
        """One round of regression: the improved shape, and a face score that is meaningful in the last."""
        side = int(shape.is_side)
        patches = {mirror: shape.describe(pyramid, SPANS[number], mirror) for mirror in shape.mirrors()}
        answers = [shape.decode(self.rounds[number, side] @ patch, m) for m, patch in patches.items()]
        likeness = sum(float(self.likeness[side] @ patch) for patch in patches.values()) / len(patches)
        return mean_shape(answers), likeness

    def refine(self, pyramid: Pyramid, shape: Shape) -> tuple[Shape, float]:
        for number in range(len(SPANS)):
            shape, likeness = self.step(pyramid, shape, number)
        return shape, likeness

    def with_even_yaw(self, pyramid: Pyramid, shape: Shape) -> Shape:
        """Blends in a second estimate of yaw, fitted on all poses.

        The first estimate sticks near SIDE_YAW, where the frontal regression hands over to the profile one.
        """
        second = float(self.turn @ shape.asymmetry(pyramid)) * 90
        return Shape(shape.points, float(np.clip(shape.yaw + TURN_WEIGHT * (second - shape.yaw), -90, 90)))
