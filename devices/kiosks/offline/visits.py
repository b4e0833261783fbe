"""What a queued visit holds, and when it happened."""

from datetime import UTC, datetime, timedelta
from itertools import accumulate, pairwise
from typing import Annotated

import msgspec
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.models import Direction
from core.web.errors import Refusal
from devices.kiosks.models import Kiosk
from devices.kiosks.offline.seals import unseal
from vision.liveness import Turn

MAX_FRAMES = 60
CLOCK_TOLERANCE = timedelta(minutes=2)

Milliseconds = Annotated[float, msgspec.Meta(ge=0, le=10**14)]


class Shot(msgspec.Struct):
    after_arrow: float  # seconds; negative before it showed
    size: Annotated[int, msgspec.Meta(ge=0)]


class Visit(msgspec.Struct):
    """A line of JSON. The JPEGs of its shots follow, one after another."""

    direction: Direction
    at: Milliseconds  # the server's last known time, plus what has passed on the tablet since
    unmeasured: Milliseconds  # how much of that passed while the page was asleep or closed
    set_back: bool  # the tablet's clock was seen to go backwards; `at` ignores such a change
    number: Annotated[str, msgspec.Meta(pattern="^[0-9]{0,9}$")] = ""
    pin: Annotated[str, msgspec.Meta(pattern="^[0-9]{0,12}$")] = ""
    turn: Turn = Turn.LEFT
    shots: Annotated[list[Shot], msgspec.Meta(max_length=MAX_FRAMES)] = []


def open_visit(kiosk: Kiosk, sealed: bytes) -> tuple[Visit, list[bytes]]:
    """The visit, and the file of each shot."""
    try:
        line, _newline, files = unseal(kiosk, sealed).partition(b"\n")
        visit = msgspec.json.decode(line, type=Visit)
    except ValueError as error:
        detail = _("This visit is damaged, or was queued before the kiosk was revoked.")
        raise Refusal("unreadable_visit", detail) from error
    ends = accumulate((shot.size for shot in visit.shots), initial=0)
    return visit, [files[start:end] for start, end in pairwise(ends)]


def time_of(visit: Visit, kiosk: Kiosk, tablet_now: datetime) -> tuple[datetime, bool]:
    """When the visit happened, and whether a changed clock makes that doubtful.

    `tablet_now` is the tablet's estimate of the server's time, made in the same way as `visit.at`. If it is
    an hour ahead, the clock was put forward while the page was asleep or closed, and up to an hour is taken
    off the visit's time.
    """
    now, unmeasured = timezone.now(), timedelta(milliseconds=visit.unmeasured)
    ahead = tablet_now - now
    wrong = abs(ahead) > CLOCK_TOLERANCE and unmeasured > timedelta(0)
    claimed = datetime.fromtimestamp(visit.at / 1000, UTC)
    if wrong and ahead > timedelta(0):
        claimed -= min(ahead, unmeasured, claimed - kiosk.created_at)
    at = max(kiosk.created_at, min(claimed, now))
    return at, visit.set_back or wrong or abs(at - claimed) > CLOCK_TOLERANCE
