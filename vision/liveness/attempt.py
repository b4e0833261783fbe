"""What an attempt remembers between frames, and what each frame answers."""

import random
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import msgspec

from vision.decisions import Decision
from vision.faces import Box, Face
from vision.hints import Hint
from vision.liveness.evidence import Evidence, Sign
from vision.liveness.geometry import Shape
from vision.liveness.pauses import Pause
from vision.liveness.way import Waypoint

PAUSE_SECONDS = (0.4, 1.8)


class State(StrEnum):
    SEARCHING = "searching"  # also between turns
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
    EARLY_TURN = "early_turn"
    FACE_CHANGED = "face_changed"
    NO_CLEAR_VIEW = "no_clear_view"
    FAKE = "fake"


@dataclass(frozen=True)
class Plan:
    """The turns to ask for. Those after the first are asked only under doubt, each after its pause."""

    turns: tuple[Turn, ...]
    pauses: tuple[float, ...] = ()

    @classmethod
    def draw(cls, chance: random.Random | None = None) -> "Plan":
        """Three turns, such as left, left, right: both sides, and one of them twice in a row.

        So a video that always turns one way, or that alternates, never fits.
        """
        chance = chance or random.SystemRandom()
        first, last = chance.sample(list(Turn), 2)
        pauses = chance.uniform(*PAUSE_SECONDS), chance.uniform(*PAUSE_SECONDS)
        return cls((first, chance.choice((first, last)), last), pauses)


@dataclass(frozen=True)
class Baseline:
    """The recognised face that the turn is measured from."""

    person: int
    distance: float
    box: Box
    shape: Shape
    view: bytes
    start: Waypoint

    @property
    def yaw(self) -> float:
        return self.start.yaw


@dataclass(frozen=True)
class Attempt:
    # These two survive a restart, so that hiding the face neither draws new turns nor clears a doubt.
    plan: Plan
    evidence: Evidence | None = None

    box: Box | None = None  # where the followed face was last seen
    yaw: float | None = None  # and how it was turned
    at: float = 0  # and when, in seconds
    frames: int = 0  # since a face was first seen, or since its last turn
    absent: int = 0  # frames in a row without the followed face
    misses: int = 0  # times that the face was not recognised, since it last was
    missed_yaw: float | None = None  # the yaw of the previous frame, if it was such a miss
    changes: int = 0  # times that another face took this one's place

    baseline: Baseline | None = None
    pause: Pause | None = None  # while the head is to keep still
    since: float = 0  # when the pause began, or the turn was asked for
    way: tuple[Waypoint, ...] = ()  # the steps of the current turn so far
    unseen: int = 0  # frames with the head fully turned, but no step seen in between
    repeats: int = 0  # turns that were asked for again
    turns_made: int = 0

    @property
    def person(self) -> int | None:
        """Who is being challenged. It is not to be shown."""
        return self.baseline.person if self.baseline else None

    @property
    def turn(self) -> Turn:
        """The one that is being asked for, or will be next."""
        return self.plan.turns[self.turns_made]

    @property
    def doubts(self) -> tuple[Sign, ...]:
        return self.evidence.doubts if self.evidence else ()

    def to_json(self) -> dict[str, Any]:
        return dict(msgspec.to_builtins(self))

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Attempt":
        return msgspec.convert(fields, cls)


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
    decision: Decision | None = None  # for the history: when rejected because nobody was named
    doubts: tuple[Sign, ...] = ()  # when finished
    strip: bytes = b""  # a JPEG for the review: when accepted with doubts, or refused as a fake

    @property
    def turn(self) -> Turn | None:
        """The direction is told only while it is being asked for."""
        return self.attempt.turn if self.state is State.CHALLENGE else None

    @property
    def turns_left(self) -> int | None:
        """None until one turn has been made and more are needed."""
        made = self.attempt.turns_made
        return len(self.attempt.plan.turns) - made if made else None

    @property
    def finished(self) -> bool:
        return self.state in (State.ACCEPTED, State.REJECTED)
