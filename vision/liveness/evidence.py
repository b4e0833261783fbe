"""The signs of a fake, pooled over an attempt's frames. They give no doubt, a doubt, or a refusal."""

from dataclasses import dataclass, replace
from enum import StrEnum
from statistics import fmean

from vision.liveness.outline import Outline
from vision.liveness.passive import CLEARLY_LIVE

# A mean log-odds of being live below these refuses: -5.5 after 3 frames, or -3.5 after 8.
FEW_LOOKS, SURELY_FAKE = 3, -5.5
MANY_LOOKS, LIKELY_FAKE = 8, -3.5
MOST_PICTURES = 4


class Sign(StrEnum):
    LOOKS_FAKE = "looks_fake"
    ROOM_HIDDEN = "room_hidden"
    EARLY_TURN = "early_turn"
    FAILED_ATTEMPTS = "failed_attempts"


@dataclass(frozen=True)
class Standing:
    """What the site knows of a person before they turn."""

    exempt: bool = False  # from the turn
    kept_failing: bool = False


@dataclass(frozen=True)
class Look:
    """What surrounds the face in one frame."""

    outline: Outline
    room_hidden: bool
    live_odds: float | None  # None if the passive check was not asked
    poor: bool = False  # the odds are low, but the picture is dark, noisy or grey

    @property
    def shows_a_frame(self) -> bool:
        """Whether a phone or a print shows. One that is too near to show all its edges must hide the room."""
        return self.outline is Outline.CLOSED or (self.outline is Outline.PARTIAL and self.room_hidden)


@dataclass(frozen=True)
class Evidence:
    person: int
    exempt: bool
    settled: tuple[Sign, ...] = ()  # doubts that later frames cannot clear
    looks: tuple[Look, ...] = ()
    pictures: tuple[bytes, ...] = ()

    @property
    def doubts(self) -> tuple[Sign, ...]:
        signs = {
            Sign.LOOKS_FAKE: self._live_odds < 0 or any(look.outline for look in self.looks),
            Sign.ROOM_HIDDEN: 2 * sum(look.room_hidden for look in self.looks) >= max(len(self.looks), 1),
        }
        return tuple(sign for sign in Sign if sign in self.settled or signs.get(sign))

    @property
    def is_fake(self) -> bool:
        """Needs at least three frames. In a poor picture, the passive check alone never refuses."""
        if sum(look.shows_a_frame for look in self.looks) >= FEW_LOOKS:
            return True
        if self.poor_light or len(self.looks) < FEW_LOOKS:
            return False
        if sum(bool(look.outline) for look in self.looks) >= FEW_LOOKS:
            return self._live_odds < 0
        return self._live_odds < (LIKELY_FAKE if len(self.looks) >= MANY_LOOKS else SURELY_FAKE)

    @property
    def wants_another_look(self) -> bool:
        """Whether more frames may yet prove a fake."""
        suspect = any(look.outline for look in self.looks) or (
            self._live_odds < LIKELY_FAKE and not self.poor_light
        )
        return suspect and len(self.looks) < MANY_LOOKS

    @property
    def is_clearly_live(self) -> bool:
        return self._live_odds >= CLEARLY_LIVE and not self.doubts

    @property
    def poor_light(self) -> bool:
        """Whether the light is the likely cause of a doubt."""
        return self._live_odds < 0 and 2 * sum(look.poor for look in self.looks) >= len(self.looks)

    def doubting(self, *signs: Sign) -> "Evidence":
        return replace(self, settled=tuple(dict.fromkeys((*self.settled, *signs))))

    def with_picture(self, picture: bytes) -> "Evidence":
        """Keeps the first picture and the latest three."""
        return replace(self, pictures=(*self.pictures[:1], *self.pictures[1:][2 - MOST_PICTURES :], picture))

    @property
    def _live_odds(self) -> float:
        odds = [look.live_odds for look in self.looks if look.live_odds is not None]
        return fmean(odds) if odds else 0
