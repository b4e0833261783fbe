"""Training examples for `fit_haar_shape`: fifteen people in one room, varied to stand for anyone anywhere."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import skimage.data
from numpy.random import Generator

from research.evaluation.datasets import Layout, Shot, open_dataset
from research.evaluation.progress import tracked
from vision.detectors.haar.cascades import Hit, scan
from vision.detectors.haar.pyramid import Pyramid
from vision.detectors.haar.shape import FIRST_YAW, Floats, Shape, head_at
from vision.detectors.yunet import YuNetDetector
from vision.faces import Search
from vision.images import Photo, Pixels

SIDE = 176
UNIT = 32  # pixels from the eyes to the mouth
SCENERY = "brick clock coffee coins grass gravel hubble_deep_field immunohistochemistry moon page rocket"
SCENES = 1200
MIDDLE = complex(SIDE, SIDE) / 2
GRID = np.arange(SIDE) + 0.5 + 1j * (np.arange(SIDE)[:, None] + 0.5)


@dataclass(frozen=True, eq=False)
class LabelledFace:
    person: int
    layers: Pixels  # the grey image, and a mask of its plain wall
    truth: Shape
    hits: list[Hit]


@dataclass(frozen=True, eq=False)
class Example:
    pyramid: Pyramid
    starts: list[Shape]
    truth: Shape | None = None
    person: int | None = None


def level_shots(head_pose: Path) -> list[Shot]:
    return [shot for shot in open_dataset(head_pose, Layout.HEAD_POSE).shots if abs(shot.tilt) <= 30]


@cache  # two fits need them
def labelled_faces(head_pose: Path, models: Path) -> list[LabelledFace]:
    teacher = YuNetDetector(models)
    labelled = []
    for shot in tracked(level_shots(head_pose), "Labelling faces"):
        photo = shot.photo()
        faces, hits = teacher.detect(photo), scan(Pyramid(photo, 1), Search.NEAR)
        if faces and hits:
            truth = Shape(faces[0].points, shot.pan)
            grey = cv2.cvtColor(photo.pixels(), cv2.COLOR_BGR2GRAY)
            blue, _, red = cv2.split(cv2.blur(photo.pixels(), (5, 5)).astype(np.int16))
            wall = ((red - blue < 12) & (blue > 105)).astype(np.uint8) * 255
            opened = cv2.morphologyEx(wall, cv2.MORPH_OPEN, np.ones((13, 13), np.uint8))
            layers = cv2.GaussianBlur(np.dstack([grey, opened]), (0, 0), 0.7)
            labelled.append(LabelledFace(shot.person, np.asarray(layers), truth, hits))
    return labelled


def disguised(face: LabelledFace, random: Generator, hide: bool = True) -> Example:
    """Augments a face: a random warp, backdrop, light and camera, with jittered hits to start from."""
    centre, unit = face.truth.frame
    zoom = abs(unit) / UNIT
    roll = np.exp(1j * random.normal(0, 0.1))
    stretch = complex(*random.normal(0, (0.06, 0.02)))
    bend = _waves(random, 7) * 1.6 + _waves(random, 7) * 1.6j
    offsets = GRID - MIDDLE + bend
    source = centre + zoom * roll * (offsets + stretch * offsets.conj())

    def moved(shape: Shape) -> Shape:
        straight = (shape.points - centre) / zoom / roll
        points = (straight - stretch * straight.conj()) / (1 - abs(stretch) ** 2) + MIDDLE
        rows, columns = (axis.astype(int).clip(0, SIDE - 1) for axis in (points.imag, points.real))
        return Shape(points - bend[rows, columns], shape.yaw)

    def shaken(hit: Hit) -> Shape:
        shape = moved(Shape.from_hit(hit))
        middle = shape.points.mean()
        turn = roll * np.exp(complex(*random.normal(0, (0.07, 0.02))))  # a cascade's box is always upright
        return Shape(middle + (shape.points - middle) * turn + complex(*random.normal(0, 2.5, 2)), shape.yaw)

    maps = (source - 0.5 - 0.5j).astype(np.complex64).view(np.float32).reshape(SIDE, SIDE, 2)
    layers = cv2.remap(face.layers, maps, np.empty(0), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    grey, wall = layers[..., 0].astype(np.float32), layers[..., 1] / np.float32(255)
    if random.random() < 0.8:
        backdrop = _scenery(random)
        backdrop = (backdrop - backdrop.mean()) * random.uniform(0.1, 1) + random.uniform(20, 220)
        grey += wall * (backdrop - grey)
    hits = random.permutation(len(face.hits))[:2]
    starts = [shaken(face.hits[index]) for index in hits]
    if random.random() < 0.4:
        starts.append(_beside_the_middle(random))
    for _ in range(random.integers(3) if hide else 0):
        grey = _covered(grey, random)
    cropped = hide and random.random() < 0.25
    return Example(_photographed(grey, random, cropped), starts, moved(face.truth), face.person)


def false_faces(random: Generator) -> list[Example]:
    """What the cascades find in pictures of things, and other places in them."""
    pyramids = [_photographed(_scenery(random), random) for _ in range(SCENES)]
    return [
        Example(pyramid, [_beside_the_middle(random), *map(Shape.from_hit, scan(pyramid, Search.ALL))])
        for pyramid in tracked(pyramids, "Finding false faces")
    ]


def _beside_the_middle(random: Generator) -> Shape:
    """A false start, on the hair, an ear, the collar or the backdrop."""
    centre = MIDDLE + UNIT * random.uniform(1.3, 2.2) * np.exp(1j * random.uniform(0, 6.3))
    yaw = random.choice(list(FIRST_YAW.values()))
    return Shape(centre + head_at(yaw) * UNIT * random.uniform(0.4, 1), yaw)


def _covered(grey: Floats, random: Generator) -> Floats:
    """A patch of something else, which stands for hair, a hat, a beard or a hand."""
    centre = MIDDLE + UNIT * random.uniform(0.9, 2) * np.exp(1j * random.uniform(0, 6.3))
    cover = np.clip((UNIT * random.uniform(0.4, 0.9) - np.abs(GRID - centre)) / 4, 0, 1)
    return grey + cover * random.uniform(0.5, 1) * (_scenery(random) * random.random() - grey)


def _photographed(grey: Floats, random: Generator, cropped: bool = False) -> Pyramid:
    light = np.exp(_waves(random, 3) * 0.3 + _waves(random, 12) * random.uniform(0, 0.15))
    lit = 255 * (grey.clip(0) / 255) ** np.exp(random.normal(0, 0.3))
    lit = lit * light * random.uniform(0.5, 1.4)
    seen = cv2.GaussianBlur(lit.astype(np.float32), (0, 0), 0.3 + random.exponential(0.5))
    seen = seen + random.standard_normal(grey.shape, np.float32) * random.exponential(1.5)
    if cropped:  # to the face, and padded as the detector would
        edges = (SIDE / 2 - UNIT * random.uniform(0.75, 1.4, (2, 2))).astype(int)
        (top, bottom), (left, right) = edges
        seen = np.pad(seen[top:-bottom, left:-right], edges, "edge")
    return Pyramid(Photo(np.dstack([seen.clip(0, 255).astype(np.uint8)] * 3)), 1)


def _waves(random: Generator, count: int) -> Floats:
    """A smooth random field with about `count` bumps each way."""
    bumps = random.standard_normal((count, count), np.float32)
    return np.asarray(cv2.resize(bumps, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC))


def _scenery(random: Generator) -> Floats:
    picture = _pictures()[random.integers(len(_pictures()))]
    centre = random.uniform(0.2, 0.8, 2) * picture.shape[::-1]
    matrix = cv2.getRotationMatrix2D(tuple(centre), random.uniform(0, 360), np.exp(random.uniform(-0.8, 0.7)))
    matrix[:, 2] = matrix[:, 2] + SIDE / 2 - centre
    return cv2.warpAffine(picture, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT).astype(np.float32)


@cache
def _pictures() -> list[Pixels]:
    pictures = [getattr(skimage.data, name)() for name in SCENERY.split()]
    return [np.asarray(cv2.cvtColor(p, cv2.COLOR_RGB2GRAY)) if p.ndim == 3 else p for p in pictures]
