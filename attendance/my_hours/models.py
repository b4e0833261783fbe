from django.db import models
from django.utils import timezone

from attendance.date_ranges import DateRanges
from attendance.models import CheckIn
from attendance.schedules.models import Excuse, LeaveKind, Part, Shift
from core.models import Secret
from enrollment.people.models import Person


class HoursLink(Secret):
    person = models.OneToOneField(Person, models.CASCADE, related_name="hours_link")

    def __str__(self) -> str:
        return f"hours link {self.pk}"


class RequestQuerySet(DateRanges["Request"]):
    def open(self) -> "RequestQuerySet":
        return self.filter(state=Request.State.OPEN)

    def in_full(self) -> "RequestQuerySet":
        return self.select_related("person", "kind", "shift", "entry")


class Request(models.Model):
    """With a kind it asks for leave, and without one for a correction."""

    class State(models.TextChoices):
        OPEN = "open"
        APPROVED = "approved"
        DECLINED = "declined"

    person = models.ForeignKey(Person, models.CASCADE, related_name="requests")
    first = models.DateField()
    last = models.DateField()
    note = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    kind = models.ForeignKey(LeaveKind, models.PROTECT, null=True, related_name="+")
    part = models.CharField(max_length=11, choices=Part, default=Part.WHOLE)
    shift = models.ForeignKey(Shift, models.CASCADE, null=True, related_name="requests")

    # A correction adds entries at these times, in place of `entry` if there is one.
    entry = models.ForeignKey(CheckIn, models.CASCADE, null=True, related_name="+")
    arrived = models.DateTimeField(null=True)
    left = models.DateTimeField(null=True)

    state = models.CharField(max_length=8, choices=State, default=State.OPEN, db_index=True)
    answer = models.CharField(max_length=200, blank=True)
    decided_by = models.CharField(max_length=200, blank=True)
    decided_at = models.DateTimeField(null=True)

    objects = RequestQuerySet.as_manager()

    def __str__(self) -> str:
        return f"request {self.pk}"

    @classmethod
    def for_leave(cls, excuse: Excuse) -> "Request":
        return cls(**_leave_fields(excuse))

    def as_leave(self) -> Excuse:
        return Excuse(**_leave_fields(self))


def _leave_fields(row: Excuse | Request) -> dict[str, object]:
    return {name: getattr(row, name) for name in ("person", "kind", "first", "last", "part", "shift", "note")}
