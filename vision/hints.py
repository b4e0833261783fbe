"""What to tell someone in front of a camera. The web layer has the words for each code."""

from enum import StrEnum

from vision.faces import Face
from vision.images import Photo
from vision.problems import Problem

MIN_FACE_SHARE = 0.18  # of the frame's shorter side: about 1.3 metres from a webcam


class Hint(StrEnum):
    NO_FACE = "no_face"
    ONE_FACE = "one_face"
    CLOSER = "closer"
    MORE_LIGHT = "more_light"
    HOLD_STILL = "hold_still"
    FACE_CAMERA = "face_camera"
    TURN = "turn"  # either way
    KEEP_TURNING = "keep_turning"
    SLOWER = "slower"
    OTHER_WAY = "other_way"
    DONE = "done"


REMEDIES = {
    Problem.NO_FACE: Hint.NO_FACE,
    Problem.SEVERAL_FACES: Hint.ONE_FACE,
    Problem.TOO_SMALL: Hint.CLOSER,
    Problem.DARK: Hint.MORE_LIGHT,
    Problem.BLURRED: Hint.HOLD_STILL,
}


def is_near(photo: Photo, face: Face) -> bool:
    """Whether this is someone at the camera, and not in the background."""
    return face.box.height >= MIN_FACE_SHARE * min(photo.width, photo.height)
