"""YuNet's second step: a close look at one face, upright and at one size, and at its mirror image.

Landmarks and yaw are then the same however large the face was and whichever search found it, and a turn
to the left reads like a turn to the right.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from vision.images import Photo, Pixels
from vision.networks.published import Floats
from vision.networks.yunet import CENTRE, LANDMARKS, SIZE, YuNetNetwork, moved

SIDE = 96
FACE_SIDE = 64
LEAST_SCORE = 0.3
LEAST_SCORE_TO_TURN, CLEAR_SCORE, TURN_MARGIN = 0.4, 0.87, 0.04
MIRROR = np.array([[-1, 0, SIDE], [0, 1, 0]])
MIRRORED_ROWS = [CENTRE, SIZE, 3, 2, 4, 6, 5]  # a mirror swaps the two eyes, and the mouth corners


@dataclass(frozen=True, eq=False)
class Look:
    score: float
    shape: Floats  # centre, size and five landmarks
    descriptions: Floats  # what yaw is read from: a row for the face and a row for its mirror image


def look_closely(network: YuNetNetwork, photo: Photo, rough: Floats) -> Look | None:
    """None when there is no face there after all."""
    look = _settled_look(network, photo, rough, _roll(rough))
    if look and LEAST_SCORE_TO_TURN < look.score < CLEAR_SCORE:
        # A sideways or upside-down face gets a middling score and upright landmarks, so try it turned.
        turns = (_settled_look(network, photo, rough, roll) for roll in (np.pi, np.pi / 2, -np.pi / 2))
        best = max(filter(None, turns), key=lambda turn: turn.score, default=look)
        if best.score > max(CLEAR_SCORE, look.score + TURN_MARGIN):
            return best
    return look


def take_as_found(network: YuNetNetwork, photo: Photo, rough: Floats, score: float) -> Look:
    """Keeps the search's box and landmarks, which are better than a look's when the face fills the image."""
    matrix = _frame(rough, _roll(rough))
    pixels, shape = photo.warp(matrix, (SIDE, SIDE)), moved(rough, matrix)
    straight = _describe(shape, network.find(pixels, 1).features)
    mirrored = _describe(
        moved(shape, MIRROR)[MIRRORED_ROWS], network.find(pixels[:, ::-1].copy(), 1).features
    )
    return Look(score, rough, np.stack([straight, mirrored]))


def _settled_look(network: YuNetNetwork, photo: Photo, rough: Floats, roll: float) -> Look | None:
    """Looks a second time if the first look moved or resized the face by over 20%."""
    look = _look(network, photo, _frame(rough, roll))
    if look and np.abs(look.shape - rough)[[CENTRE, SIZE]].max() > 0.2 * rough[SIZE].max():
        return _look(network, photo, _frame(look.shape, _roll(look.shape)))
    return look


def _look(network: YuNetNetwork, photo: Photo, matrix: Floats) -> Look | None:
    pixels = photo.warp(matrix, (SIDE, SIDE), cv2.BORDER_CONSTANT)  # best on tight crops
    straight = _middle_face(network, pixels)
    mirrored = straight and _middle_face(network, np.asarray(cv2.flip(pixels, 1)))
    if not straight or not mirrored:
        return None
    shape = (straight.shape + moved(mirrored.shape, MIRROR)[MIRRORED_ROWS]) / 2
    return Look(
        (straight.score + mirrored.score) / 2,
        moved(shape, cv2.invertAffineTransform(matrix)),
        np.stack([straight.descriptions, mirrored.descriptions]),
    )


def _roll(shape: Floats) -> float:
    """The head's roll in radians, from the line from eyes to mouth. In a profile the two eyes coincide."""
    landmarks = shape[LANDMARKS]
    return math.atan2(*(landmarks[3] + landmarks[4] - landmarks[0] - landmarks[1]).tolist())


def _frame(shape: Floats, roll: float) -> Floats:
    """The matrix that puts this face upright in the middle of the look."""
    cos, sin = math.cos(roll), math.sin(roll)
    turn = np.array([[cos, -sin], [sin, cos]]) * FACE_SIDE / shape[SIZE].max()
    return np.column_stack([turn, SIDE / 2 - turn @ shape[CENTRE]])


def _middle_face(network: YuNetNetwork, pixels: Pixels) -> Look | None:
    """The mean of the good hits in the middle, which is steadier than the best one."""
    hits = network.find(pixels, LEAST_SCORE)
    central = np.abs(hits.shapes[:, CENTRE] - SIDE / 2).max(axis=1) < FACE_SIDE / 3
    scores = hits.scores * (central & (hits.shapes[:, SIZE].max(axis=1) > FACE_SIDE / 2))
    if not scores.any():
        return None
    best = scores.max()
    weights = np.maximum(scores - (best - 0.15), 0)
    shape = (weights @ hits.shapes.reshape(len(scores), -1)).reshape(-1, 2) / weights.sum()
    return Look(float(best), shape, _describe(shape, hits.features))


def _describe(shape: Floats, features: list[Floats]) -> Floats:
    """The landmarks, and the network's own features from inside the face, away from hair and backdrop."""
    fine, *coarse = features
    inner = fine[:, 3:9, 3:9]
    pooled = inner[:, ::2, ::2] + inner[:, 1::2, ::2] + inner[:, ::2, 1::2] + inner[:, 1::2, 1::2]
    geometry = (shape[LANDMARKS] - shape[CENTRE]) / shape[SIZE].max()
    return np.concatenate([geometry, pooled, *(cells[:, 2:4, 2:4] for cells in coarse)], axis=None)
