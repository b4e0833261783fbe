"""YuNet's first step: a cheap search for where faces may be."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vision.faces import Search
from vision.images import Photo, Pixels
from vision.networks.published import Floats
from vision.networks.yunet import CENTRE, SIZE, Hits, YuNetNetwork, moved

LEAST_SCORE = 0.2  # generous, because the close look decides
SURE_SCORE = 0.85
TRACE_SCORE = 0.1  # even a face on its side scores this much
GLANCE_SCALE, GLANCE_SCORE = 0.4, 0.5  # a glance looks only for clearly upright faces
MOST_HITS, MOST_PLACES = 6000, 400  # twice the faces that a photo may have

# YuNet suggests faces from about 12 pixels high, and a face under 24 could not be recognised.
FINEST_SCALE = 0.5
FRAME_SIDE = 320  # an image is not searched smaller than this
NEAR_HEIGHT, NEAR_WIDTH = 120, 256  # at most; a face from a seventh of the shorter side is found
SCALE_STEP = 4
LAST_SIDE = 128  # a face that fills an image of this size is still found

# Tiles keep the work in the processor's cache. A face wider than their overlap is found at the next scale.
TILE = 576
OVERLAP = 64


class Place(NamedTuple):
    score: float
    shape: Floats  # only rough


def search_photo(network: YuNetNetwork, photo: Photo, search: Search) -> tuple[list[Place], bool]:
    """Where faces may be, the likeliest first, and whether there is a trace of one."""
    scores, shapes, trace = [], [], False
    least = GLANCE_SCORE if search is Search.GLANCE else LEAST_SCORE
    scale = _first_scale(photo, search)
    while True:
        pixels = photo.pixels(scale)
        for x, y, tile in tiles(pixels):
            hits = network.find(tile, least)
            trace |= hits.best >= TRACE_SCORE
            scores.append(hits.scores)
            shapes.append(moved(hits.shapes, np.array([[1, 0, x], [0, 1, y]]) / scale))
        if search is Search.NEAR or not _may_hide_a_large_face(pixels, hits):
            return distinct(np.concatenate(scores), np.concatenate(shapes)), trace
        scale /= SCALE_STEP


def _first_scale(photo: Photo, search: Search) -> float:
    shortest, longest = sorted((photo.width, photo.height))
    if search is Search.NEAR:
        return min(1, NEAR_HEIGHT / shortest, NEAR_WIDTH / longest)
    scale = min(1, max(FINEST_SCALE * photo.detail, FRAME_SIDE / longest))
    return scale * GLANCE_SCALE if search is Search.GLANCE else scale


def _may_hide_a_large_face(pixels: Pixels, hits: Hits) -> bool:
    """YuNet is rated for faces of up to 300 pixels, but may miss a smaller one that fills the image."""
    longest = max(pixels.shape[:2])
    return longest > FRAME_SIDE or (longest > LAST_SIDE and hits.best < SURE_SCORE)


def tiles(pixels: Pixels) -> Iterator[tuple[int, int, Pixels]]:
    for top, bottom in _spans(pixels.shape[0]):
        for left, right in _spans(pixels.shape[1]):
            yield left, top, pixels[top:bottom, left:right]


def _spans(length: int) -> list[tuple[int, int]]:
    """The fewest equal, overlapping parts that are no longer than a tile."""
    count = max(1, math.ceil((length - OVERLAP) / (TILE - OVERLAP)))
    step = math.ceil((length - OVERLAP) / count)
    return [(part * step, (part + 1) * step + OVERLAP) for part in range(count)]


def distinct(scores: Floats, shapes: Floats) -> list[Place]:
    """Non-maximum suppression: the best of each group of hits with about the same centre and size."""
    places: list[Place] = []
    left = np.argsort(-scores, kind="stable")[:MOST_HITS]
    while len(left) and len(places) < MOST_PLACES:
        places.append(Place(float(scores[left[0]]), shapes[left[0]]))
        centres, sizes = shapes[left, CENTRE], shapes[left, SIZE]
        apart = np.abs(centres - centres[0]) > 0.4 * sizes[0]
        left = left[(apart | (sizes < sizes[0] / 2) | (sizes > sizes[0] * 2)).any(axis=1)]
    return places
