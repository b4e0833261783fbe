"""Closing a period, and reopening it."""

from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Count, JSONField, Max, Value
from django.db.models.functions import Cast
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.models import AttendanceSettings, CheckIn
from attendance.pay import stored_days
from attendance.pay.models import ClosedPeriod, ClosedSheet
from attendance.pay.rules import members
from attendance.reports.sheets import Sheet
from attendance.reports.timesheets import Period
from core.accounts import audit
from core.accounts.limits import require_unlimited
from core.local_time import DAY
from core.models import Site
from core.web.errors import Refusal
from enrollment.people.locks import lock_people
from enrollment.people.models import Membership, Person, PersonQuerySet

MOST_DAYS = 93
ROWS_PER_INSERT = 100


class Change(NamedTuple):
    closed: Sheet
    reopened: Sheet


def obstacle(first: date, last: date) -> Refusal | None:
    """Why these dates cannot be closed."""
    if last >= timezone.localdate(timezone=Site.load().zone):
        return Refusal("period_not_over", _("A period can be closed once its last day is over."), 409)
    if not 0 <= (last - first).days < MOST_DAYS:
        return Refusal("invalid", _("Choose up to %d days at a time.") % MOST_DAYS)
    if ClosedPeriod.objects.between(first, last).exists():
        return Refusal("period_closed", _("Some of these dates are already closed."), 409)
    return None


def close(first: date, last: date, actor: object) -> ClosedPeriod:
    """Stores everyone's figures for these dates. Closing the same dates again returns the same period."""
    require_unlimited(actor)
    zone, same = Site.load().zone, ClosedPeriod.objects.filter(first=first, last=last)
    period = Period(first, last, zone)
    # Worked out before the transaction, so that no check-in waits long. Inside it, only people whose
    # entries changed meanwhile are worked out again.
    before = _fingerprints(period)
    sheets = {} if obstacle(first, last) else _sheets(period, Person.objects.all())
    with transaction.atomic():
        AttendanceSettings.objects.select_for_update().get()  # one closing at a time
        if there := same.first():
            return there
        if refusal := obstacle(first, last):
            raise refusal
        lock_people(Person.objects.values_list("pk", flat=True))
        settled = {pk for pk, _entries in before.items() & _fingerprints(period).items()} & sheets.keys()
        sheets = {pk: sheets[pk] for pk in settled} | _sheets(period, Person.objects.exclude(pk__in=settled))
        closed = same.create(
            first=first,
            last=last,
            time_zone=zone.key,
            closed_at=timezone.now(),
            closed_by=audit.name_of(actor),
            last_entry=CheckIn.objects.aggregate(newest=Max("pk"))["newest"] or 0,
        )
        for sheet in sheets.values():
            sheet.period = closed
        ClosedSheet.objects.bulk_create(sheets.values(), ROWS_PER_INSERT)
        audit.record(actor, audit.Action.CLOSED_PERIOD, detail=str(closed))
    return closed


@transaction.atomic
def reopen(closed: ClosedPeriod, actor: object) -> None:
    if ClosedPeriod.objects.filter(pk=closed.pk).delete()[0]:
        audit.record(actor, audit.Action.REOPENED_PERIOD, detail=str(closed))


def changes(closed: ClosedPeriod, people: PersonQuerySet) -> Iterator[Change]:
    """The people whose totals would differ if this period were reopened."""
    zone = Site.load().zone
    as_closed, reopened = (Period(closed.first, closed.last, zone, without=one) for one in (None, closed))
    everyone = list({one.pk: one for one in (*as_closed.relevant(people), *people)}.values())
    for pair in zip(as_closed.stream(everyone), reopened.stream(everyone), strict=True):
        if _totals(pair[0]) != _totals(pair[1]):
            yield Change(*pair)


def _totals(sheet: Sheet) -> tuple[Any, ...]:
    leave = {(kind.pk, kind.paid): taken for kind, taken in sheet.leave.items()}
    return sheet.minutes, sheet.figures, sheet.tally, leave


def _fingerprints(period: Period) -> dict[int, tuple[int, int] | None]:
    """By person's id, the number of their entries and the newest id. Adding or voiding one changes these."""
    entries = CheckIn.objects.valid().filter(at__range=(period.begins - DAY, period.ends + DAY))
    counted = entries.values_list("person").annotate(Count("pk"), Max("pk"))
    nothing = dict.fromkeys(Person.objects.values_list("pk", flat=True))
    return nothing | {person: (count, newest) for person, count, newest in counted}


def _sheets(period: Period, people: PersonQuerySet) -> dict[int, ClosedSheet]:
    # A report for a group lists its members of those dates, and its present members too. Both are stored.
    then = members(Membership.objects.during(period.begins, period.ends), period.zone)
    for person, group in Membership.objects.current().values_list("person", "group"):
        then[person].append((group, period.first, period.last))
    return {
        sheet.person.pk: ClosedSheet(
            person_id=sheet.person.pk,
            record=sheet.person.pk,
            name=sheet.person.name,
            reference=sheet.person.reference,
            groups=[(group, str(since), str(until)) for group, since, until in then[sheet.person.pk]],
            # Already text, which takes less memory and leaves less to do in the transaction.
            days=Cast(Value(stored_days.store(sheet.days)), JSONField()),
        )
        for sheet in period.stream(period.relevant(people))
    }
