from datetime import datetime, timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from attendance.models import Direction
from core.clock.deadlines import is_recent, shared_now
from devices.cameras import addresses
from devices.cameras.problems import Problem
from devices.health import Watched

LEASE = timedelta(seconds=10)
REPORTED_AFTER = timedelta(seconds=30)  # a shorter break shows on the pages, but is no event


def whole_picture() -> list[int]:
    return [0, 0, 100, 100]


def lease_window() -> tuple[datetime, datetime]:
    """The range of `renewed_at` in which a lease is valid.

    A time far in the future came from a wrong clock.
    """
    now = shared_now()
    return now - LEASE, now + LEASE


class Camera(Watched):
    kind = "camera"

    class Job(models.TextChoices):
        HISTORY = "history", _("Only write the history")
        IN = Direction.IN.value, _("Also check people in")
        OUT = Direction.OUT.value, _("Also check people out")

    name = models.CharField(
        _("name"), max_length=100, unique=True, help_text=_("What it looks at, such as “Front door”.")
    )
    address = models.TextField(editable=False)  # with the password: show only `shown_address`
    job = models.CharField(_("What it does"), max_length=8, choices=Job, default=Job.HISTORY)
    job_since = models.DateTimeField(default=timezone.now, editable=False)
    area = models.JSONField(default=whole_picture, editable=False)  # left, top, width, height, in percent
    keep_unknown_faces = models.BooleanField(
        _("keep the faces of unknown people in the history"),
        default=False,
        help_text=_("Passers-by have not consented. Tick this only if the law where you are allows it."),
    )
    active = models.BooleanField(_("switched on"), default=True)

    # Written by the process that has claimed it.
    runner = models.CharField(max_length=32, blank=True, editable=False)
    renewed_at = models.DateTimeField(null=True, editable=False)
    streaming = models.BooleanField(default=False, editable=False)
    problem = models.CharField(max_length=16, choices=Problem, blank=True, editable=False)
    quiet_since = models.DateTimeField(default=timezone.now, editable=False)  # its last picture, or its start

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return f"camera {self.name}"

    def get_absolute_url(self) -> str:
        return reverse("camera", args=[self.pk])

    @property
    def shown_address(self) -> str:
        return addresses.shown(self.address)

    @property
    def is_claimed(self) -> bool:
        earliest, latest = lease_window()
        return self.renewed_at is not None and earliest <= self.renewed_at <= latest

    @property
    def is_up(self) -> bool:
        return self.active and self.streaming and self.is_claimed

    @property
    def why_down(self) -> str:
        """Empty if it is up, off, or only just starting."""
        if not self.active or self.is_up:
            return ""
        if self.is_claimed:
            return self.get_problem_display()
        starting = not self.streaming and not self.problem and is_recent(self.quiet_since, LEASE)
        return "" if starting else str(_("No process is running this camera."))

    @property
    def works(self) -> bool | None:
        if not self.active:
            return None
        return self.is_up or (not self.down_since and is_recent(self.quiet_since, REPORTED_AFTER))


class Viewer(models.Model):
    """An open page that shows a camera's picture. See `previews`."""

    backed_up = False

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="viewers")
    public_key = models.CharField(max_length=64)
    asked_at = models.DateTimeField()
    sealed = models.BinaryField(default=bytes)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["camera", "public_key"], name="camera_viewer")]

    def __str__(self) -> str:
        return f"viewer {self.pk}"
