from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from attendance import check_ins
from attendance.reports.timesheets import Period
from core.models import Site
from enrollment.people.models import Person

BERLIN = ZoneInfo("Europe/Berlin")


def local(text):
    return datetime.fromisoformat(text).replace(tzinfo=BERLIN).astimezone(UTC)


def enter(person, *entries):
    """`enter(person, "in 2025-03-03 09:00", ...)`, on Berlin's clock."""
    pairs = (entry.split(" ", 1) for entry in entries)
    return [check_ins.add(person, direction, local(at), "a test", "tests") for direction, at in pairs]


def sheet_of(person, first, last=None, group=None):
    period = Period(date.fromisoformat(first), date.fromisoformat(last or first), BERLIN, group)
    return period.sheets([Person.objects.get(pk=person.pk)])[0]


@pytest.fixture
def clock(db, monkeypatch):
    """`clock("2025-03-03 09:00")` stops the time there, on a site in Berlin."""
    Site.change(time_zone=BERLIN.key)
    return lambda text: monkeypatch.setattr(timezone, "now", lambda: local(text))


@pytest.fixture
def person(clock):
    return Person.objects.create(name="First Person", reference="007", created_at=local("2025-01-01"))
