"""Whether the date can be trusted. A clock that jumps to next year would make all history look expired.

After a jump of more than `JUMP`, nothing is deleted for its age until an administrator confirms the date or
`HOLD` has passed.
"""

from datetime import timedelta

from django.utils import timezone

from core.clock.models import ClockState

JUMP = timedelta(days=8)  # longer than a week, for sites that are switched on only once a week
HOLD = timedelta(days=3)


def has_jumped() -> bool:
    return abs(timezone.now() - ClockState.load().trusted_at) > JUMP


def is_trusted() -> bool:
    """Call this before deleting anything for its age. It also records the time, to detect the next jump."""
    if has_jumped():
        now, since = timezone.now(), ClockState.load().jumped_to
        if since is None or not since <= now <= since + HOLD + JUMP:
            ClockState.change(jumped_to=(since := now))
        if now < since + HOLD:
            return False
    confirm()
    return True


def confirm() -> None:
    ClockState.change(trusted_at=timezone.now(), jumped_to=None)
