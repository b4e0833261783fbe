"""What an attempt remembers between frames, and what each frame answers."""

import base64
import secrets
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from vision.decisions import Decision
from vision.faces import Box, Face
from vision.hints import Hint
from vision.liveness.geometry import Shape


class State(StrEnum):
    SEARCHING = "searching"
    CHALLENGE = "challenge"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


class Turn(StrEnum):
    """The person's own left or right."""

    LEFT = "left"
    RIGHT = "right"

    @property
    def sign(self) -> int:
        """The sign of the yaw that this turn leads to."""
        return 1 if self is Turn.RIGHT else -1


class Reason(StrEnum):
    UNKNOWN = "unknown"
    NOT_SURE = "not_sure"
    NO_TURN = "no_turn"  # also what a picture that is held still ends in
    FLAT_PICTURE = "flat_picture"
    WRONG_WAY = "wrong_way"
    FACE_CHANGED = "face_changed"
    NO_CLEAR_VIEW = "no_clear_view"


@dataclass(frozen=True)
class Baseline:
    """The recognised face that the turn is measured from."""

    person: int
    distance: float
    yaw: float
    shape: Shape
    view: bytes


@dataclass(frozen=True)
class Attempt:
    turn: Turn  # kept through restarts, so that hiding the face does not draw it again
    baseline: Baseline | None = None
    box: Box | None = None  # where the followed face was last seen
    frames: int = 0  # since a face was first seen
    absent: int = 0  # frames in a row without the followed face
    misses: int = 0  # times that the face was not recognised, since it last was
    missed_yaw: float | None = None  # when the previous frame was such a miss
    changes: int = 0  # of face

    @classmethod
    def start(cls) -> "Attempt":
        return cls(secrets.choice(list(Turn)))

    @property
    def person(self) -> int | None:
        """Who is being challenged. It is not to be shown."""
        return self.baseline.person if self.baseline else None

    def to_json(self) -> dict[str, Any]:
        baseline = self.baseline and vars(self.baseline) | {
            "view": base64.b64encode(self.baseline.view).decode()
        }
        return vars(self) | {"baseline": baseline}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Attempt":
        baseline, box = fields["baseline"], fields["box"]
        if baseline:
            shape, view = Shape(*baseline["shape"]), base64.b64decode(baseline["view"])
            baseline = Baseline(**baseline | {"shape": shape, "view": view})
        return replace(cls(**fields), turn=Turn(fields["turn"]), baseline=baseline, box=box and Box(*box))


@dataclass(frozen=True, eq=False)
class Step:
    """The answer to one frame."""

    state: State
    attempt: Attempt  # for the next frame
    face: Face | None = None  # the followed face, if this frame shows it
    hint: Hint | None = None
    reason: Reason | None = None  # when rejected
    person: int | None = None  # when accepted
    distance: float | None = None  # when accepted
    decision: Decision | None = None  # for the history: when finished on a frame that was identified

    @property
    def turn(self) -> Turn | None:
        """The direction is told only while it is being asked for."""
        return self.attempt.turn if self.state is State.CHALLENGE else None

    @property
    def finished(self) -> bool:
        return self.state in (State.ACCEPTED, State.REJECTED)
