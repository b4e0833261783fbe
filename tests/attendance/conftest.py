from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from attendance import check_ins
from attendance.models import Device
from attendance.reports.timesheets import Period
from attendance.schedules import changes
from attendance.schedules.models import LeaveKind, Shift
from core.models import Site
from enrollment.people.models import Person
from tests.groups import group_of

BERLIN = ZoneInfo("Europe/Berlin")


def local(text):
    return datetime.fromisoformat(text).replace(tzinfo=BERLIN).astimezone(UTC)


def enter(person, *entries):
    """`enter(person, "in 2025-03-03 09:00", ...)`, on Berlin's clock."""
    pairs = (entry.split(" ", 1) for entry in entries)
    return [check_ins.add(person, direction, local(at), "a test", "tests") for direction, at in pairs]


def add_shift(owner, name, start, end, first="2025-01-01", **fields):
    """For a group or a person, from Monday to Friday unless `weekdays` or `days_on` says otherwise."""
    start, end = (clock and time.fromisoformat(clock) for clock in (start, end))
    fields = {"weekdays": [1, 2, 3, 4, 5], type(owner).__name__.lower(): owner} | fields
    return changes.add(
        Shift(name=name, start=start, end=end, first=date.fromisoformat(first), **fields), "tests"
    )


def kind_named(name):
    """A test that commits empties the database, and so removes the kinds that a site begins with."""
    return LeaveKind.objects.get_or_create(name=name)[0]


def marks_of(person, first, last=None):
    """One letter for each shift: Present, Late, left early (<), Absent, Excused, or ? for not yet."""
    letters = {"left_early": "<", "expected": "?"}
    statuses = (
        mark.status for day in sheet_of(person, first, last).days.values() for mark in day.marks.values()
    )
    return "".join(letters.get(status, status[0].upper()) for status in statuses)


def visit(person, mode="both", device=None, **options):
    device = device or Device.objects.get_or_create(name="Door")[0]
    return check_ins.record_at_kiosk(person, device=device, mode=mode, how="face", **options)


def sheet_of(person, first, last=None, group=None):
    period = Period(date.fromisoformat(first), date.fromisoformat(last or first), BERLIN, group)
    return period.sheets([Person.objects.get(pk=person.pk)])[0]


@pytest.fixture
def clock(db, monkeypatch):
    """`clock("2025-03-03 09:00")` stops the time there, on a site in Berlin."""
    Site.change(time_zone=BERLIN.key)

    def stop_at(text):
        monkeypatch.setattr(timezone, "now", lambda: local(text))
        Session.objects.update(expire_date=local(text) + timedelta(days=7))  # or the jump would end logins

    return stop_at


@pytest.fixture
def person(clock):
    return Person.objects.create(name="First Person", reference="007", created_at=local("2025-01-01"))


@pytest.fixture
def team(person):
    return group_of("Team", person, since=person.created_at)
