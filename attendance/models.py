from datetime import date, timedelta, tzinfo

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from attendance.doubts import describe
from attendance.pay import models as pay  # noqa: F401  (Django finds them here)
from attendance.schedules import models as schedules  # noqa: F401  (Django finds them here)
from core.local_time import DAY, midnight
from core.models import Singleton
from enrollment.people.models import Person

NEVER = timedelta(days=30)  # the gap of an entry with no other half; longer than any stay can be


class AttendanceSettings(Singleton):
    repeat_minutes = models.PositiveSmallIntegerField(
        _("ignore a second visit to a kiosk within (minutes)"),
        default=5,
        validators=[MaxValueValidator(240)],
        help_text=_("Someone who lingers or comes straight back is not checked out."),
    )
    longest_stay_hours = models.PositiveSmallIntegerField(
        _("longest stay (hours)"),
        default=16,
        validators=[MinValueValidator(1), MaxValueValidator(168)],
        help_text=_("A longer stay is a forgotten check-out and adds no hours. Past days follow a change."),
    )
    people_check_out = models.BooleanField(
        _("people check out as well as in"),
        default=True,
        help_text=_("Turn this off if you only take a register: no entry is then listed as incomplete."),
    )
    week_starts = models.PositiveSmallIntegerField(
        _("weeks start on"),
        default=1,
        choices=[(number + 1, name) for number, name in WEEKDAYS.items()],
        help_text=_("For weekly overtime and timesheets. Open past weeks follow a change."),
    )

    def __str__(self) -> str:
        return "attendance settings"

    @property
    def longest_stay(self) -> timedelta:
        return timedelta(hours=self.longest_stay_hours)

    def week_of(self, day: date) -> date:
        """The first day of its week."""
        return day - DAY * ((day.isoweekday() - self.week_starts) % 7)


class Direction(models.TextChoices):
    IN = "in", _("In")
    OUT = "out", _("Out")


class Mode(models.TextChoices):
    BOTH = "both", _("In and out")
    IN = "in", _("In only")
    OUT = "out", _("Out only")


class How(models.TextChoices):
    FACE = "face", _("Face")
    PIN = "pin", _("PIN")
    CAMERA = "camera", _("Camera")
    MANUAL = "manual", _("Manual")


class Place(models.Model):
    """A building, room or gate."""

    name = models.CharField(_("name"), max_length=100, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def several(cls) -> list["Place"]:
        """Empty on a site with one place or none, whose pages never mention them."""
        places = list(Place.objects.all())
        return places if len(places) > 1 else []

    @classmethod
    def find(cls, name: str) -> "Place | None":
        return next((place for place in cls.objects.all() if place.name.casefold() == name.casefold()), None)


class Device(models.Model):
    """The name and place of a kiosk or camera, for its check-ins. It stays when the kiosk or camera goes."""

    name = models.CharField(max_length=100)
    place = models.ForeignKey(Place, models.SET_NULL, null=True, related_name="devices")

    def __str__(self) -> str:
        return self.name


class CheckInQuerySet(models.QuerySet["CheckIn"]):
    def valid(self) -> "CheckInQuerySet":
        return self.filter(voided_at=None)

    def on_dates(self, first: date | None, last: date | None, zone: tzinfo) -> "CheckInQuerySet":
        """Local dates, both included. None leaves that end open."""
        entries = self.filter(at__gte=midnight(first, zone)) if first else self
        return entries.filter(at__lt=midnight(last + DAY, zone)) if last else entries

    def incomplete(self, longest: timedelta) -> "CheckInQuerySet":
        """Check-ins with no check-out in time, and check-outs with no check-in."""
        still_open = models.Q(direction=Direction.IN, gap=NEVER, at__gte=timezone.now() - longest)
        return self.valid().filter(gap__gt=longest).exclude(still_open)

    def in_order(self, *first: str) -> "CheckInQuerySet":
        """At one instant, out comes before in, so that shifts can follow each other without a break."""
        return self.order_by(*first, "at", "-direction", "id")


class CheckIn(models.Model):
    """One arrival or departure. It is never edited: a correction voids it and adds another."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="check_ins", db_index=False)
    direction = models.CharField(max_length=3, choices=Direction)
    at = models.DateTimeField(db_index=True)  # when it happened
    how = models.CharField(max_length=8, choices=How)
    made_by = models.CharField(max_length=200)  # the device's name at the time, or the account or key
    device = models.ForeignKey(Device, models.PROTECT, null=True, related_name="+", db_index=False)
    place = models.ForeignKey(Place, models.PROTECT, null=True, related_name="+", db_index=False)
    # Its device chooses this, so that an entry that is sent twice is stored once.
    key = models.CharField(max_length=100, blank=True)
    offline = models.BooleanField(default=False)  # its device queued it, and sent it later
    reason = models.CharField(max_length=500, blank=True)
    doubts = models.JSONField(default=list)  # values of `Doubt`; empty for a clean entry
    created_at = models.DateTimeField(default=timezone.now)  # when it arrived
    replaces = models.OneToOneField("self", models.DO_NOTHING, null=True, related_name="replacement")
    voided_at = models.DateTimeField(null=True)
    voided_by = models.CharField(max_length=200, blank=True)
    void_reason = models.CharField(max_length=500, blank=True)
    # The time to its other half (see `stays.gaps`). It only lets an index find incomplete entries;
    # hours never depend on it.
    gap = models.DurationField(default=NEVER)

    objects = CheckInQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["person", "at", "direction", "voided_at"], name="check_in_of_person"),
            models.Index(fields=["gap", "at"], condition=models.Q(voided_at=None), name="check_in_gap"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["device", "key"], condition=models.Q(key__gt=""), name="check_in_key"
            )
        ]

    def __str__(self) -> str:
        return f"check-in {self.pk}"

    @property
    def doubts_in_words(self) -> str:
        return describe(self.doubts)


class AcceptedStay(models.Model):
    """An operator confirmed that the stay from this check-in is right, though it fits no shift."""

    check_in = models.OneToOneField(CheckIn, models.CASCADE, related_name="accepted")

    def __str__(self) -> str:
        return f"accepted stay {self.pk}"


class SafeTick(models.Model):
    """Whether someone is safe, as a warden last ticked it in the roll call."""

    person = models.OneToOneField(Person, models.CASCADE, related_name="safe_tick")
    safe = models.BooleanField()
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"safe tick {self.pk}"
