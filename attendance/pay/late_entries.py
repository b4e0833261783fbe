"""The entries of a closed period that were added or voided after it was closed."""

from datetime import datetime

from django.db.models import Q

from attendance.models import AttendanceSettings, CheckIn, CheckInQuerySet
from attendance.pay.models import ClosedPeriod
from attendance.reports.timesheets import Period
from core.local_time import DAY
from enrollment.people.models import Person


def changed_since(closed: ClosedPeriod) -> CheckInQuerySet:
    """Entries of any date that were added or voided after the closing, but not both."""
    added = Q(pk__gt=closed.last_entry, voided_at=None)
    voided = Q(pk__lte=closed.last_entry, voided_at__gte=closed.closed_at)
    return CheckIn.objects.filter(added | voided)


def of(closed: ClosedPeriod) -> CheckInQuerySet:
    late, (begins, ends) = changed_since(closed), closed.times
    # Its first and last workdays can have entries on other dates, such as the end of a night shift.
    reach = AttendanceSettings.load().longest_stay + DAY / 2
    outside = []
    for day, times in ((closed.first, (begins - DAY / 2, begins)), (closed.last, (ends, ends + reach))):
        near = late.filter(at__range=times)
        people = list(Person.objects.filter(pk__in=near.values("person")))
        of_the_day: set[tuple[int, datetime | None]] = {
            (sheet.person.pk, at)
            for without in (None, closed)
            for sheet in Period(day, day, closed.zone, without=without).stream(people)
            for own in sheet.days.values()
            for stay in own.stays
            for at in (stay.began, stay.ended)
        }
        outside += [pk for pk, *entry in near.values_list("pk", "person", "at") if tuple(entry) in of_the_day]
    around = late.filter(at__range=(begins - DAY / 2, ends + reach))  # so that the index of times is used
    return around.filter(Q(at__gte=begins, at__lt=ends) | Q(pk__in=outside))
