from datetime import date, timedelta, tzinfo

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from attendance.doubts import describe
from core.local_time import DAY, PLAUSIBLE_DATES, midnight
from core.models import Singleton
from enrollment.people.models import Group, Person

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

    def __str__(self) -> str:
        return "attendance settings"

    @property
    def longest_stay(self) -> timedelta:
        return timedelta(hours=self.longest_stay_hours)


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
    MANUAL = "manual", _("Manual")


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
    at = models.DateTimeField(db_index=True)
    how = models.CharField(max_length=8, choices=How)
    made_by = models.CharField(max_length=200)  # the kiosk, account or key
    reason = models.CharField(max_length=500, blank=True)
    doubts = models.JSONField(default=list)  # values of `Doubt`; empty for a clean entry
    created_at = models.DateTimeField(default=timezone.now)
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

    def __str__(self) -> str:
        return f"check-in {self.pk}"

    @property
    def doubts_in_words(self) -> str:
        return describe(self.doubts)


class Schedule(models.Model):
    """When a group's people are expected, until a later schedule takes over. Past days keep theirs."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="schedules")
    weekdays = models.JSONField(default=list)  # Monday is 0
    start = models.TimeField(_("start time"), null=True, blank=True)
    grace_minutes = models.PositiveSmallIntegerField(
        _("grace period (minutes)"), default=5, validators=[MaxValueValidator(720)]
    )
    since = models.DateField(_("applies from"), validators=PLAUSIBLE_DATES)

    def __str__(self) -> str:
        return f"schedule of group {self.group_id}"


class Joining(models.Model):
    """When a person was put in a group. Without this row they were in it from the start."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="joinings")
    group = models.ForeignKey(Group, models.CASCADE, related_name="joinings")
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"joining {self.pk}"


class DaysOff(models.Model):
    first = models.DateField(_("first day"), validators=PLAUSIBLE_DATES)
    last = models.DateField(_("last day"), blank=True, validators=PLAUSIBLE_DATES)
    note = models.CharField(_("note"), max_length=200, blank=True)

    class Meta:
        abstract = True


class Closure(DaysOff):
    """Dates on which nobody is expected: in one group, or with no group on the whole site."""

    group = models.ForeignKey(Group, models.CASCADE, null=True, blank=True, related_name="closures")

    def __str__(self) -> str:
        return f"closure {self.pk}"


class Excuse(DaysOff):
    person = models.ForeignKey(Person, models.CASCADE, related_name="excuses")

    def __str__(self) -> str:
        return f"excuse {self.pk}"


class InactiveStretch(models.Model):
    """The time between a person's deactivation and their reactivation."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="inactive_stretches")
    since = models.DateTimeField()
    until = models.DateTimeField()

    def __str__(self) -> str:
        return f"inactive stretch {self.pk}"
