"""What a camera sees when someone holds up one flat picture."""

from dataclasses import astuple, dataclass

import cv2
import numpy as np

CARDS = [(30, 30, 30), (110, 130, 180), (215, 215, 215)]


@dataclass(frozen=True)
class Hold:
    """How the picture is held. Lengths are in picture widths, angles in degrees."""

    turn: float = 0  # positive turns it as a head turns to its own right
    tilt: float = 0
    roll: float = 0
    bend: float = 0  # the angle that its width spans; positive bulges towards the camera
    zoom: float = 0
    right: float = 0
    down: float = 0
    cover: float = 0  # how much of it a card hides, from the left edge or, if negative, the right

    def towards(self, other, share):
        return Hold(*(a + (b - a) * share for a, b in zip(astuple(self), astuple(other), strict=True)))


def film(picture, hold, size=(640, 480), distance=1.5):
    """Project the sheet, strip by strip, through a pinhole that is `distance` picture widths away."""
    height, width = picture.shape[:2]
    picture = _covered(picture, hold.cover)
    edges = np.linspace(0, width, 25 if hold.bend else 2)
    along = edges / width - 0.5
    arc = np.radians(hold.bend) or 1e-6
    rotation = np.eye(3)
    for axis, angle in ((1, hold.turn), (0, hold.tilt), (2, hold.roll)):
        rotation = cv2.Rodrigues(np.eye(3)[axis] * np.radians(angle))[0] @ rotation
    focal = distance * min(size) * width / height * (1 + hold.zoom)

    def project(y):
        sheet = np.stack([np.sin(along * arc) / arc, np.full_like(along, y), (1 - np.cos(along * arc)) / arc])
        points = (rotation @ sheet).T + np.array([hold.right, hold.down, distance])
        return points[:, :2] / points[:, 2:] * focal + np.array(size) / 2

    top, bottom = project(-height / width / 2), project(height / width / 2)
    frame = np.full((size[1], size[0], 3), 110, np.uint8)
    for strip in np.argsort(-(rotation[2, 0] * along[:-1] + rotation[2, 2] * along[:-1] ** 2 * arc / 2)):
        left, right = edges[strip : strip + 2]
        seen = np.float32([top[strip], top[strip + 1], bottom[strip + 1], bottom[strip]])
        x, y, wide, high = cv2.boundingRect(np.clip(seen, 0, np.array(size) - 1).astype(np.float32))
        corners = np.float32([[left, 0], [right, 0], [right, height], [left, height]])
        seen -= (x, y)
        drawn = cv2.warpPerspective(picture, cv2.getPerspectiveTransform(corners, seen), (wide, high))
        inside = cv2.fillConvexPoly(np.zeros((high, wide), np.uint8), seen.round().astype(np.int32), 1)
        cv2.copyTo(drawn, inside, frame[y : y + high, x : x + wide])
    return frame


def _covered(picture, share):
    hidden = round(abs(share) * picture.shape[1])
    covered = picture.copy()
    covered[:, :: 1 if share > 0 else -1][:, :hidden] = CARDS[hidden % len(CARDS)]
    return covered


def roughen(frame, rng):
    """A cheap camera: uneven light, some motion blur and sensor noise."""
    light = np.linspace(*rng.uniform(0.7, 1.15, 2), frame.shape[1], dtype=np.float32)[None, :, None]
    blurred = cv2.blur(frame, (int(rng.integers(1, 2 + min(frame.shape[:2]) // 100)), 1))
    noise = rng.standard_normal(frame.shape[:2], np.float32)[..., None] * rng.uniform(0, 6)
    return np.clip(blurred * light + noise, 0, 255).astype(np.uint8)


def movements(rng, sign):
    """Each way of holding a picture, as its first and last hold. `sign` is the direction asked."""
    spread = rng.uniform
    turn = sign * spread(40, 70)
    bend = rng.choice([-1, 1, 1]) * spread(60, 170)
    return {
        "still": (Hold(), Hold()),
        "moved": (Hold(), Hold(right=-sign * spread(0.1, 0.3), down=spread(-0.1, 0.1), roll=spread(-25, 25))),
        "moved out of view": (Hold(), Hold(right=-sign * spread(0.4, 0.6))),
        "covered": (Hold(cover=sign * 0.2), Hold(cover=sign * 0.52, turn=sign * spread(0, 50))),
        "uncovered": (Hold(cover=-sign * spread(0.35, 0.5)), Hold(turn=sign * spread(0, 50))),
        "zoomed": (Hold(), Hold(zoom=rng.choice([-0.4, 0.8]))),
        "bent": (Hold(), Hold(bend=bend, turn=sign * spread(0, 45))),
        "bent and turned": (Hold(bend=bend), Hold(bend=bend, turn=turn)),
        "turned": (Hold(), Hold(turn=sign * 70)),
        "turned away": (Hold(), Hold(turn=-turn)),
        "turned and tilted": (Hold(), Hold(turn=turn, tilt=spread(-30, 30), roll=spread(-20, 20), zoom=0.2)),
        "turned back": (Hold(turn=-sign * spread(30, 55)), Hold(turn=sign * spread(0, 50))),
    }
