import uuid
from datetime import timedelta

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from attendance.doubts import describe
from attendance.models import AttendanceSettings, CheckIn, Device, Direction, Mode
from core.clock.deadlines import is_recent
from core.models import OneUseLink, Secret
from devices.health import Watched
from enrollment.people.models import Person

SEEN_EVERY = timedelta(seconds=20)
SILENT_AFTER = timedelta(minutes=2)


class Kiosk(Secret, Watched):
    kind = "kiosk"

    name = models.CharField(_("name"), max_length=100, help_text=_("Where it stands, such as “Front door”."))
    mode = models.CharField(_("mode"), max_length=4, choices=Mode, default=Mode.BOTH)
    language = models.CharField(max_length=16, blank=True)  # blank for that of its browser
    paired = models.BooleanField(default=False, editable=False)  # whether any device holds its secret
    # Part of the queue's key, so a revocation makes queued visits unreadable.
    revocations = models.IntegerField(default=0, editable=False)
    last_seen_at = models.DateTimeField(null=True, editable=False)
    camera_down = models.BooleanField(default=False, editable=False)
    room = models.BinaryField(default=bytes)  # vision.liveness.room.Room; empty until it is learnt
    pin_misses = models.IntegerField(default=0, editable=False)
    pin_misses_since = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return f"kiosk {self.name}"

    @classmethod
    def names(cls, without: int | None = None) -> set[str]:
        """The kiosks' names, case-folded, to check that a new one is unique."""
        return {name.casefold() for name in cls.objects.exclude(pk=without).values_list("name", flat=True)}

    def directions(self) -> list[str]:
        """The directions that it records: in, out or both."""
        if self.mode != Mode.BOTH:
            return [self.mode]
        return Direction.values if AttendanceSettings.load().people_check_out else [Direction.IN]

    @property
    def is_alive(self) -> bool:
        return self.last_seen_at is not None and is_recent(self.last_seen_at, SILENT_AFTER)

    @property
    def works(self) -> bool | None:
        return self.is_alive and not self.camera_down if self.paired and self.last_seen_at else None

    def mark_seen(self, camera_down: bool = False) -> None:
        now = timezone.now()
        if (
            not self.last_seen_at
            or abs(now - self.last_seen_at) > SEEN_EVERY
            or camera_down != self.camera_down
        ):
            Kiosk.objects.filter(pk=self.pk).update(last_seen_at=now, camera_down=camera_down)


class PairingCode(OneUseLink):
    lifetime = timedelta(minutes=10)

    kiosk = models.ForeignKey(Kiosk, models.CASCADE, related_name="pairing_codes")

    def __str__(self) -> str:
        return f"pairing code {self.pk}"


class OpenAttempt(models.Model):
    """An attempt between two frames. The row goes when the attempt ends, so it can be used only once."""

    LIFETIME = timedelta(seconds=30)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    kiosk = models.ForeignKey(Kiosk, models.CASCADE, related_name="attempts")
    expires_at = models.DateTimeField()
    # An optimistic lock: of two simultaneous frames, only one can store.
    version = models.IntegerField(default=0)
    progress = models.JSONField()  # vision.liveness.Attempt
    draft = models.TextField(blank=True)  # its history entry, should it end now; blank before any face
    # Who `progress` and `draft` are about.
    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"attempt {self.pk}"


class ReviewQuerySet(models.QuerySet["Review"]):
    def waiting(self) -> "ReviewQuerySet":
        """An entry that was undone or corrected meanwhile needs no verdict."""
        return self.filter(verdict="", check_in__voided_at=None)


class Review(models.Model):
    """A visit for an operator to look at."""

    class Kind(models.TextChoices):
        DOUBTED = "doubted", _("Doubted")  # its entry is stored, and counts
        REFUSED = "refused", _("Refused")
        UNDECIDED = "undecided", _("Undecided")  # made offline; it may have no person

    class Verdict(models.TextChoices):
        CONFIRMED = "confirmed", _("It was them")
        VOIDED = "voided", _("It was not them")

    class Cause(models.TextChoices):
        """Why a visit that was queued offline stored no entry."""

        NOT_RECOGNISED = "not_recognised", _("Made offline, and the face was not recognised.")
        NO_TURN = "no_turn", _("Made offline, and no turn was seen.")
        FAKE = "fake", _("Made offline.")
        WRONG_PIN = "wrong_pin", _("Made offline, and the number or the PIN was wrong.")
        PIN_LOCKED = "pin_locked", _("Made offline, and the PIN is locked after too many misses.")

    kind = models.CharField(max_length=12, choices=Kind)
    at = models.DateTimeField(db_index=True)
    device = models.ForeignKey(Device, models.PROTECT, null=True, related_name="+")
    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="reviews")
    check_in = models.OneToOneField(CheckIn, models.CASCADE, null=True, related_name="+")
    # For a visit with no entry, if it is known.
    direction = models.CharField(max_length=3, choices=Direction, blank=True)
    doubts = models.JSONField(default=list)
    cause = models.CharField(max_length=16, choices=Cause, blank=True)
    key = models.CharField(max_length=64, blank=True, db_index=True)  # of a queued visit
    verdict = models.CharField(max_length=12, choices=Verdict, blank=True)
    decided_by = models.CharField(max_length=200, blank=True)
    decided_at = models.DateTimeField(null=True)
    strip = models.BinaryField(null=True)

    objects = ReviewQuerySet.as_manager()

    def __str__(self) -> str:
        return f"review {self.pk}"

    @property
    def doubts_in_words(self) -> str:
        return describe(self.doubts)


class Pin(models.Model):
    MISSES_PER_LOCK = 5
    LOCK = timedelta(minutes=15)
    MAX_MISSES = 15  # after this many, an operator must reset the PIN

    person = models.OneToOneField(Person, models.CASCADE, related_name="pin")
    number = models.PositiveIntegerField(unique=True)
    pin_hash = models.CharField(max_length=128)
    misses = models.SmallIntegerField(default=0)  # since the last right PIN
    missed_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"PIN {self.pk}"

    @property
    def is_locked(self) -> bool:
        if self.misses >= self.MAX_MISSES:
            return True
        at_limit = self.misses > 0 and self.misses % self.MISSES_PER_LOCK == 0
        return at_limit and is_recent(self.missed_at, self.LOCK)
