"""Whether the date can be believed. Nothing is deleted for its age while it cannot."""

from datetime import timedelta

from django.utils import timezone

from core.clock.models import ClockState

JUMP = timedelta(days=8)  # a site that is switched on once a week has not jumped
HOLD = timedelta(days=3)


def has_jumped() -> bool:
    return abs(timezone.now() - ClockState.load().trusted_at) > JUMP


def is_trusted() -> bool:
    """Ask before deleting anything for its age. Asking also notes the time, and retention does so often."""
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
