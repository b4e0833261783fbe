"""What to tell someone in front of a camera. The web layer has the words for each code."""

from enum import StrEnum

from vision.problems import Problem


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
