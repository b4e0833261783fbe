from datetime import date

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from attendance.date_ranges import DateRanges
from core.local_time import PLAUSIBLE_DATES, monday_of
from enrollment.people.models import Group, Person

EVERY_DAY = [1, 2, 3, 4, 5, 6, 7]


class Status(models.TextChoices):
    PRESENT = "present", _("Present")
    LATE = "late", _("Late")
    LEFT_EARLY = "left_early", _("Left early")
    ABSENT = "absent", _("Absent")
    EXCUSED = "excused", _("Excused")
    EXPECTED = "expected", _("Expected")


class ShiftQuerySet(models.QuerySet["Shift"]):
    def visible_to(self, caller: object) -> "ShiftQuerySet":
        groups, people = Group.with_archived.visible_to(caller), Person.objects.visible_to(caller)
        return self.filter(models.Q(group__in=groups) | models.Q(person__in=people))

    def between(self, first: date, last: date) -> "ShiftQuerySet":
        return self.filter(models.Q(last=None) | models.Q(last__gte=first), first__lte=last)


class Shift(models.Model):
    """A shift or lesson that repeats between two dates. An edit ends it and starts another."""

    name = models.CharField(_("name"), max_length=100)
    # PROTECT: a group that has shifts is archived instead of deleted.
    group = models.ForeignKey(Group, models.PROTECT, null=True, blank=True, related_name="shifts")
    person = models.ForeignKey(Person, models.CASCADE, null=True, blank=True, related_name="shifts")
    place = models.ForeignKey(
        "attendance.Place", models.PROTECT, null=True, blank=True, related_name="shifts"
    )
    start = models.TimeField(_("start"), null=True, blank=True)
    end = models.TimeField(_("end"), null=True, blank=True)  # on the next day, unless it is after the start
    grace_minutes = models.PositiveSmallIntegerField(
        _("grace (minutes)"), default=5, validators=[MaxValueValidator(720)]
    )
    first = models.DateField(_("first day"), validators=PLAUSIBLE_DATES)
    last = models.DateField(_("last day"), null=True, blank=True, validators=PLAUSIBLE_DATES)

    # It repeats on weekdays or, with `days_on`, on a cycle. Weeks and cycles are counted from `cycle_start`.
    weekdays = models.JSONField(default=list, blank=True)  # Monday is 1
    every_weeks = models.PositiveSmallIntegerField(
        default=1, validators=[MinValueValidator(1), MaxValueValidator(52)]
    )
    days_on = models.PositiveSmallIntegerField(
        _("days on"), null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(366)]
    )
    days_off = models.PositiveSmallIntegerField(
        _("days off"), null=True, blank=True, validators=[MaxValueValidator(366)]
    )
    cycle_start = models.DateField(editable=False)

    # Moving or swapping one date cancels it and adds a one-day shift, which points to that cancellation.
    instead_of = models.ForeignKey(
        "Cancellation", models.SET_NULL, null=True, editable=False, related_name="replacements"
    )
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    objects = ShiftQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(group=None) ^ models.Q(person=None),
                name="shift_of_group_or_person",
            )
        ]

    def __str__(self) -> str:
        return f"shift {self.pk}"

    def dates(self, first: date, last: date) -> list[date]:
        """The dates on which it takes place, from `first` to `last` inclusive."""
        days = range(max(first, self.first).toordinal(), min(last, self.last or last).toordinal() + 1)
        if self.days_on:
            start, length = self.cycle_start.toordinal(), self.days_on + (self.days_off or 0)
            return [date.fromordinal(day) for day in days if (day - start) % length < self.days_on]
        monday, length = monday_of(self.cycle_start).toordinal(), 7 * self.every_weeks
        return [date.fromordinal(day) for day in days if (day - monday) % length + 1 in self.weekdays]

    def falls_on(self, day: date) -> bool:
        return bool(self.dates(day, day))


class Cancellation(models.Model):
    """A shift does not take place on one date: for one person, or for everyone if `person` is None."""

    shift = models.ForeignKey(Shift, models.CASCADE, related_name="cancellations")
    date = models.DateField(db_index=True)
    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="cancellations")

    def __str__(self) -> str:
        return f"cancellation {self.pk}"


class SetMark(models.Model):
    """A mark that an operator set, in place of the one that the entries give."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="set_marks", db_index=False)
    shift = models.ForeignKey(Shift, models.CASCADE, related_name="set_marks")
    date = models.DateField()
    status = models.CharField(max_length=10, choices=Status)
    reason = models.CharField(max_length=500)
    made_by = models.CharField(max_length=200)
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["person", "date", "shift"], name="one_set_mark")]

    def __str__(self) -> str:
        return f"set mark {self.pk}"


class DaysOff(models.Model):
    first = models.DateField(_("first day"), validators=PLAUSIBLE_DATES)
    last = models.DateField(_("last day"), blank=True, validators=PLAUSIBLE_DATES)
    note = models.CharField(_("note"), max_length=200, blank=True)

    objects = DateRanges.as_manager()

    class Meta:
        abstract = True


class Closure(DaysOff):
    """Dates on which nobody is expected: in one group, or on the whole site if `group` is None."""

    group = models.ForeignKey(Group, models.CASCADE, null=True, blank=True, related_name="closures")
    public_holiday = models.BooleanField(default=False, editable=False)

    def __str__(self) -> str:
        return f"closure {self.pk}"


class LeaveKind(models.Model):
    BUILT_IN = (gettext_noop("Holiday"), gettext_noop("Sick"))  # every site begins with these

    name = models.CharField(_("name"), max_length=50, unique=True)
    paid = models.BooleanField(
        _("paid"), default=True, help_text=_("Past leave follows a change, except in closed periods.")
    )
    offered = models.BooleanField(
        _("offered for new leave"), default=True, help_text=_("Leave that was already given stays.")
    )

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.label

    @property
    def label(self) -> str:
        return gettext(self.name) if self.name in self.BUILT_IN else self.name


class Part(models.TextChoices):
    WHOLE = "whole", _("Whole day")
    FIRST_HALF = "first_half", _("First half of the day")
    SECOND_HALF = "second_half", _("Second half of the day")


class Excuse(DaysOff):
    """Time for which someone need not come. With a kind it is leave, which is counted."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="excuses")
    kind = models.ForeignKey(LeaveKind, models.PROTECT, null=True, related_name="+")
    part = models.CharField(max_length=11, choices=Part, default=Part.WHOLE)  # of each of its days
    # If set, the excuse is for this shift alone, on a single day.
    shift = models.ForeignKey(Shift, models.CASCADE, null=True, related_name="excuses")

    def __str__(self) -> str:
        return f"excuse {self.pk}"


class InactiveStretch(models.Model):
    """The time between a person's deactivation and their reactivation."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="inactive_stretches")
    since = models.DateTimeField()
    until = models.DateTimeField()

    def __str__(self) -> str:
        return f"inactive stretch {self.pk}"
