from datetime import datetime
from zoneinfo import ZoneInfo

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from attendance.date_ranges import DateRanges
from core.local_time import DAY, PLAUSIBLE_DATES, midnight
from enrollment.people.models import Group, Person

ROUNDING_STEPS = (5, 6, 10, 15, 30)


class PayRules(models.Model):
    """A group's rules from a date, until its next ones begin. Lengths are in minutes."""

    # PROTECT: a group that has pay rules is archived instead of deleted.
    group = models.ForeignKey(Group, models.PROTECT, related_name="pay_rules", db_index=False)
    first = models.DateField(_("first day"), validators=PLAUSIBLE_DATES)
    break_after = models.PositiveSmallIntegerField(null=True, blank=True)
    break_minutes = models.PositiveSmallIntegerField(null=True, blank=True)
    daily_overtime_after = models.PositiveSmallIntegerField(null=True, blank=True)
    weekly_overtime_after = models.PositiveSmallIntegerField(null=True, blank=True)
    night_start = models.TimeField(null=True, blank=True)
    night_end = models.TimeField(null=True, blank=True)  # on the next day, if it is before the start
    public_holidays = models.BooleanField(default=False)
    round_to = models.PositiveSmallIntegerField(null=True, blank=True)
    from_shift_start = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["group", "first"], name="one_set_of_pay_rules")]

    def __str__(self) -> str:
        return f"pay rules {self.pk}"


class ClosedPeriod(models.Model):
    """Workdays whose figures are stored, for everyone. No two overlap, and reopening deletes it."""

    first = models.DateField()
    last = models.DateField()
    time_zone = models.CharField(max_length=64)
    closed_at = models.DateTimeField()
    closed_by = models.CharField(max_length=200)
    last_entry = models.BigIntegerField()  # the id of the newest check-in at that time

    objects = DateRanges.as_manager()

    class Meta:
        ordering = ["first"]

    def __str__(self) -> str:
        return f"{self.first} to {self.last}"

    def get_absolute_url(self) -> str:
        return reverse("pay-period", query={"from": self.first, "to": self.last})

    @property
    def late_entries_url(self) -> str:
        return reverse("late-entries", query={"from": self.first, "to": self.last})

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def times(self) -> tuple[datetime, datetime]:
        return midnight(self.first, self.zone), midnight(self.last + DAY, self.zone)


class ClosedSheet(models.Model):
    """One person in a closed period, as they were when it was closed."""

    period = models.ForeignKey(ClosedPeriod, models.CASCADE, related_name="sheets", db_index=False)
    person = models.ForeignKey(Person, models.CASCADE, related_name="closed_sheets")
    record = models.BigIntegerField()  # their id at closing. A later merge changes only `person`
    name = models.CharField(max_length=200)
    reference = models.CharField(max_length=100, blank=True)
    groups = models.JSONField()  # [group's id, first date, last date] for each group whose reports list them
    days = models.JSONField()  # see `stored_days`

    class Meta:
        constraints = [models.UniqueConstraint(fields=["period", "record"], name="one_closed_sheet")]

    def __str__(self) -> str:
        return f"closed sheet {self.pk}"
