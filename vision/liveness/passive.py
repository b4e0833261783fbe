"""Minivision's MiniFASNet V2, which tells a live face from a print or a screen by what surrounds it."""

import cv2
import numpy as np

from vision.faces import Box
from vision.images import Photo, Pixels
from vision.networks.runtime import Session

SIDE = 80
SURROUNDINGS = 2.7  # times the face
LIVE = 1  # of its three outputs
CLEARLY_LIVE = 2.0
# The published weights' output for `_test_card`. Exports of the model differ in bytes, but not in this.
TEST_CARD_ODDS, TEST_CARD_TOLERANCE = 2.82, 0.05

# In a picture beyond these limits, the network takes real people for fakes.
MIN_LIGHT = 90  # the face's highlights, of 255
MAX_NOISE = 0.03  # as a share of that light
MIN_COLOUR = 12  # levels between the colour channels, in the most colourful parts


class PassiveCheck:
    def __init__(self, model: bytes) -> None:
        self._session = Session(model)

    def live_odds(self, photo: Photo, box: Box) -> float:
        """The logarithm of the odds that this is a live face: 0 is even, and -3 is one in twenty."""
        crop = _surroundings(photo, box)
        odds = self.odds_of(cv2.resize(crop, (SIDE, SIDE)))  # as it was trained
        if odds >= CLEARLY_LIVE:
            return odds
        # Bilinear shrinking keeps sensor noise, which looks like a print's grain. So try area averaging too.
        return max(odds, self.odds_of(cv2.resize(crop, (SIDE, SIDE), interpolation=cv2.INTER_AREA)))

    def odds_of(self, square: cv2.typing.MatLike) -> float:
        [logits] = self._session.run(square.transpose(2, 0, 1).astype(np.float32))
        return float(logits[LIVE] - np.logaddexp(*np.delete(logits, LIVE)))


def is_poor(photo: Photo, box: Box) -> bool:
    """Whether the picture is too dark, noisy or colourless to refuse it on the network's score alone."""
    face = cv2.cvtColor(photo.region(box), cv2.COLOR_BGR2GRAY)
    light = np.percentile(face, 90)
    noise = np.median(np.abs(cv2.Laplacian(face, cv2.CV_16S))) / 3  # as a standard deviation
    colour = np.percentile(np.ptp(photo.within(SIDE), axis=2), 98)
    return bool(light < MIN_LIGHT or noise > MAX_NOISE * light or colour < MIN_COLOUR)


def has_the_weights(model: bytes) -> bool:
    try:
        return abs(PassiveCheck(model).odds_of(_test_card()) - TEST_CARD_ODDS) < TEST_CARD_TOLERANCE
    except Exception:  # ONNX Runtime's errors share no other base class
        return False


def _test_card() -> Pixels:
    down, across, colour = np.indices((SIDE, SIDE, 3))
    return ((3 * down + across * (colour + 1)) % 256).astype(np.uint8)


def _surroundings(photo: Photo, box: Box) -> Pixels:
    """A square around the face, shrunk and shifted to stay inside the frame."""
    side = min(round(SURROUNDINGS * box.area**0.5), photo.width, photo.height)
    left = min(max(box.x + (box.width - side) // 2, 0), photo.width - side)
    top = min(max(box.y + (box.height - side) // 2, 0), photo.height - side)
    return photo.pixels()[top : top + side, left : left + side]
