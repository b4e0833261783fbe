"""The YuNet detector: a search at low resolution, then a close look at each face that it suggests."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vision.detectors.yunet.look import Look, look_closely, take_as_found
from vision.detectors.yunet.scan import scan_regions
from vision.detectors.yunet.search import Place, search_photo
from vision.detectors.yunet.yaw import COEFFICIENTS, estimate_yaw
from vision.faces import Box, Face, Region, Search, Survey, View
from vision.images import Photo, Pixels, similarity
from vision.networks.published import Floats
from vision.networks.sface_layers import SIDE
from vision.networks.yunet import CENTRE, LANDMARKS, SIZE, YuNetNetwork

CONVINCING_LOOK, CONVINCING_MEAN = 0.8, 0.73
SURE = 0.905  # upside-down faces, with upright landmarks put on them, score up to 0.90
TIGHT_CROP = 0.75  # the share of the image that the face's box covers
PROFILE_ZOOM = 1 / 3
# Where SFace expects the eyes, nose tip and mouth corners, as x + yj.
TEMPLATE = np.array(
    [38.2946 + 51.6963j, 73.5318 + 51.5014j, 56.0252 + 71.7366j, 41.5493 + 92.3655j, 70.7299 + 92.2041j]
)


class YuNetDetector:
    name = "yunet"

    def __init__(self, models_dir: Path) -> None:
        self._network = YuNetNetwork(models_dir)
        self._yaw_coefficients = np.load(COEFFICIENTS)

    def detect(self, photo: Photo, search: Search = Search.ALL) -> list[Face]:
        return self.survey(photo, search).faces

    def survey(self, photo: Photo, search: Search = Search.ALL) -> Survey:
        faces: list[Face] = []
        # Largest first: at a fine scale, part of a face can pass for a smaller face.
        places, trace = search_photo(self._network, photo, search)
        for place in sorted(places, key=lambda place: -place.shape[SIZE].prod()):
            if not _is_new(_box(place.shape, photo), faces):
                continue
            face = self._face(photo, place)
            if face and _is_new(face.box, faces):
                faces.append(face)
        return Survey(sorted(faces, key=lambda face: -face.box.area), blank=not trace)

    def scan(self, photo: Photo, regions: Sequence[Region]) -> list[Face]:
        faces: list[Face] = []
        for score, shape in scan_regions(self._network, photo, regions):
            if _is_new(box := _box(shape, photo), faces):
                faces.append(Face(box, 0, View.FRONT, score, shape[LANDMARKS]))
        return faces

    def refine(self, photo: Photo, rough: Face) -> Face | None:
        assert rough.landmarks is not None
        centre = rough.box.centre
        shape = np.array([(centre.real, centre.imag), rough.box[2:], *rough.landmarks], np.float32)
        face = self._face(photo, Place(rough.confidence, shape))
        return face if face and face.box.area else None

    def _face(self, photo: Photo, place: Place) -> Face | None:
        if not (look := self._confirm(photo, place)):
            return None
        yaw = estimate_yaw(self._yaw_coefficients, look.descriptions)
        sure = max(place.score, look.score) >= SURE
        return Face(_box(look.shape, photo), yaw, View.at(yaw), look.score, look.shape[LANDMARKS], sure)

    def _confirm(self, photo: Photo, place: Place) -> Look | None:
        look = look_closely(self._network, photo, place.shape)
        if look and _convincing(place, look):
            return look
        fills = _box(place.shape, photo).area >= TIGHT_CROP * photo.width * photo.height
        if fills and place.score >= CONVINCING_MEAN:
            return take_as_found(self._network, photo, place.shape, place.score)
        return None

    def align(self, photo: Photo, face: Face) -> Pixels:
        return photo.warp(onto_template(face), (SIDE, SIDE))


def onto_template(face: Face, profile_zoom: float = PROFILE_ZOOM) -> Floats:
    """Turn, scale and shift the landmarks onto the template: least squares, in complex numbers."""
    points = face.points
    centred = points - points.mean()
    turn = np.vdot(centred, TEMPLATE) / np.vdot(centred, centred)
    # A profile fits the template badly and would be cut too tightly, so zoom out by how badly.
    fit = np.var(turn * centred) / np.var(TEMPLATE)
    turn *= fit**profile_zoom
    shift = TEMPLATE.mean() - turn * points.mean()
    return similarity(turn, shift)


def _convincing(place: Place, look: Look) -> bool:
    """Either score can be too low: the search's for a small face, the look's for a face at the edge."""
    return look.score >= CONVINCING_LOOK or (place.score + look.score) / 2 >= CONVINCING_MEAN


def _box(shape: Floats, photo: Photo) -> Box:
    (x, y), (width, height) = shape[CENTRE].tolist(), shape[SIZE].tolist()
    left, right = (round(min(max(x + side * width, 0), photo.width)) for side in (-0.5, 0.5))
    top, bottom = (round(min(max(y + side * height, 0), photo.height)) for side in (-0.5, 0.5))
    return Box(left, top, right - left, bottom - top)


def _is_new(box: Box, faces: list[Face]) -> bool:
    """Whether the box is in the image at all, and is neither one of these faces nor a part of one."""
    return box.area > 0 and all(box.shared_area(f.box) < 0.6 * min(box.area, f.box.area) for f in faces)
