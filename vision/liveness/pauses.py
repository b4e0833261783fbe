"""The wait before a turn is asked for. A person keeps still, and a video goes on turning."""

import math
from dataclasses import dataclass, replace

FACING_YAW = 18  # up to this, a head faces the camera
SLACK = 6  # degrees between facing it and having turned
STEADY = 10  # degrees that a head may sway
# The kiosk page's frame interval. Faster frames still count this long, so a pause needs no more of them.
LEAST_FRAME_SECONDS = 0.1


@dataclass(frozen=True)
class Pause:
    seconds: float  # for which the head must keep still
    front: float  # the smallest absolute yaw so far; not 0 if the camera stands to one side
    away: int = 0  # the sign of the yaw, while the head has not yet come back from a turn
    held_yaw: float | None = None
    held_seconds: float = 0

    @property
    def is_over(self) -> bool:
        return self.held_seconds >= self.seconds

    def is_broken_by(self, yaw: float) -> bool:
        """Whether this is a turn that nobody asked for."""
        return abs(yaw) > self._leeway + SLACK and yaw * self.away <= 0

    def after(self, yaw: float, elapsed: float) -> "Pause":
        if abs(yaw) > self._leeway:
            away = int(math.copysign(1, yaw)) if self.is_broken_by(yaw) else self.away
            return Pause(self.seconds, self.front, away)
        if self.held_yaw is None or abs(yaw - self.held_yaw) > STEADY:
            return Pause(self.seconds, min(self.front, abs(yaw)), held_yaw=yaw)
        return replace(self, held_seconds=self.held_seconds + max(elapsed, LEAST_FRAME_SECONDS))

    @property
    def _leeway(self) -> float:
        return max(FACING_YAW, self.front + SLACK)
