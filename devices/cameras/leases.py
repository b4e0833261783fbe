"""One process at a time runs a camera. Its claim is a lease, which lapses if the process dies or hangs."""

import secrets
import time

from django.db.models import QuerySet

from core.clock.deadlines import shared_now
from devices.cameras.models import LEASE, Camera, lease_window

RENEW_SECONDS = 2
MARGIN_SECONDS = 2  # the holder stops this long before anyone else may start


class Leases:
    def __init__(self, names: list[str] | None = None) -> None:
        """With `names`, only those cameras are claimed."""
        self._token = secrets.token_hex(16)
        self._wanted = Camera.objects.filter(active=True, **{"name__in": names} if names else {})
        self._renewed_at = -float("inf")

    @property
    def held(self) -> QuerySet[Camera]:
        return self._wanted.filter(runner=self._token)

    @property
    def are_current(self) -> bool:
        return time.monotonic() - self._renewed_at < LEASE.total_seconds() - MARGIN_SECONDS

    @property
    def are_due(self) -> bool:
        return time.monotonic() - self._renewed_at >= RENEW_SECONDS

    def renew_and_claim(self) -> None:
        began, now = time.monotonic(), shared_now()
        if self.held.update(renewed_at=now):
            self.held.filter(streaming=True).update(quiet_since=now)
        # The update tests the condition again, so of two processes only one gets a camera.
        free = self._wanted.exclude(renewed_at__range=lease_window())
        if free.exists():
            free.update(runner=self._token, renewed_at=now, streaming=False)
        self._renewed_at = began

    def release(self) -> None:
        self._renewed_at = -float("inf")
        Camera.objects.filter(runner=self._token).update(runner="", renewed_at=None, streaming=False)
