"""A search of only some parts of a frame, for following faces through a video."""

from collections.abc import Sequence

import numpy as np

from vision.detectors.yunet.search import FRAME_SIDE, LEAST_SCORE, SCALE_STEP, Place, distinct, tiles
from vision.faces import Region
from vision.images import Photo
from vision.networks.yunet import YuNetNetwork, moved

LEAST_SIDE = 12  # pixels: the smallest face that YuNet suggests


def scan_regions(network: YuNetNetwork, photo: Photo, regions: Sequence[Region]) -> list[Place]:
    scores, shapes = [], []
    for box, smallest in regions:
        scale = LEAST_SIDE / smallest
        for each in (scale, scale / SCALE_STEP) if box.size * scale > FRAME_SIDE else (scale,):
            for x, y, tile in tiles(photo.region(box, each)):
                hits = network.find(tile, LEAST_SCORE)
                back = np.array([[1 / each, 0, box.x + x / each], [0, 1 / each, box.y + y / each]])
                scores.append(hits.scores)
                shapes.append(moved(hits.shapes, back))
    return distinct(np.concatenate(scores), np.concatenate(shapes))
