"""What a kiosk's camera sees: a room, a person in it, or a phone that shows one. All are 640x480."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from tests.faces import SHARED, head_pose

VGA = (640, 480)
BEZELS = [(12, 12, 12), (235, 235, 235), (150, 150, 155), (90, 50, 30)]


def filmed(name):
    """The frames of a clip in the shared folder."""
    clip = cv2.VideoCapture(str(SHARED / "video" / name))
    while (frame := clip.read()[1]) is not None:
        yield frame


@cache
def hall():
    """An empty room with a white wall and a wooden floor."""
    return cv2.resize(next(filmed("backs-turned.mp4")), VGA, interpolation=cv2.INTER_AREA)


@cache
def office():
    """A room with a monitor and a board, from which the person has been painted out."""
    frame = next(filmed("A/again.mkv"))
    frame[:, 170:450] = np.linspace(frame[:, 169], frame[:, 450], 280, axis=1)
    return frame


@cache
def close_up(person, pan=0):
    """A Head Pose picture that fills the frame."""
    return cv2.resize(cv2.imread(str(head_pose(person, 2, pan))), VGA)


def standing_in(room, person, pan=0):
    """The head and shoulders, cut out with a soft edge."""
    x, y, width, height = (
        int(n) * 5 // 3 for n in head_pose(person, 2, pan).with_suffix(".txt").read_text().split()[-4:]
    )
    mask = np.zeros(room.shape[:2], np.float32)
    cv2.ellipse(mask, (x, y - height // 8), (width * 9 // 10, height * 9 // 10), 0, 0, 360, 1, -1)
    cv2.ellipse(mask, (x, y + height * 3 // 2), (width * 3 // 2, height), 0, 0, 360, 1, -1)
    mask = cv2.blur(mask, (15, 15))
    return cv2.blendLinear(close_up(person, pan), room, mask, 1 - mask)


@dataclass(frozen=True)
class Phone:
    height: float = 0.7  # of its screen, as a share of the frame's
    shape: float = 4 / 3  # the screen's width over its height
    bezel: int = 12  # pixels
    colour: tuple = BEZELS[0]
    roll: float = 0
    skew: float = 0  # how much nearer its right edge is than its left
    shift: tuple = (0, 0)

    @classmethod
    def any(cls, rng):
        return cls(
            rng.uniform(0.5, 0.95),
            rng.choice([0.56, 0.75, 4 / 3, 4 / 3]),
            int(rng.choice([0, 3, 8, 16, 30])),
            BEZELS[rng.integers(len(BEZELS))],
            rng.choice([0, rng.uniform(-8, 8)]),
            rng.choice([0, rng.uniform(-0.06, 0.06)]),
            tuple(rng.uniform(-20, 20, 2)),
        )

    def showing(self, picture, room):
        cut = round(max(picture.shape[1] - self.shape * picture.shape[0], 0) / 2)
        screen = picture[:, cut : picture.shape[1] - cut]
        scale = self.height * room.shape[0] / screen.shape[0]
        screen = cv2.resize(screen, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        body = cv2.copyMakeBorder(screen, *[self.bezel] * 4, cv2.BORDER_CONSTANT, value=self.colour)
        corners = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]]) * np.float32(body.shape[1::-1])
        held = corners - corners.mean(axis=0)
        held[:, 1] *= 1 + self.skew * np.sign(held[:, 0])
        held = held @ cv2.getRotationMatrix2D((0, 0), self.roll, 1)[:, :2] + np.divide(VGA, 2) + self.shift
        matrix = cv2.getPerspectiveTransform(corners, np.float32(held))
        return cv2.warpPerspective(body, matrix, VGA, room.copy(), borderMode=cv2.BORDER_TRANSPARENT)


def dimmed(frame, gain=0.4):
    return cv2.convertScaleAbs(frame, alpha=gain)


def noisy(frame, rng, sigma=12):
    return np.clip(frame + sigma * rng.standard_normal(frame.shape, np.float32), 0, 255).astype(np.uint8)


def grey(frame):
    return cv2.cvtColor(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
