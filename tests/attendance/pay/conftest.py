import csv
import io
from datetime import date

import pytest

from attendance.pay import rules
from tests.attendance.conftest import enter

USUAL = {"break_after": 360, "break_minutes": 30, "daily_overtime_after": 480, "weekly_overtime_after": 2400}


def set_rules(group, first="2025-01-01", **chosen):
    return rules.save(group, date.fromisoformat(first), chosen, "tests")


def work(person, day, *stays):
    """`work(person, "2025-03-03", "08:00-12:00", "12:20-17:00")`"""
    for stay in stays:
        began, ended = stay.split("-")
        enter(person, f"in {day} {began}", f"out {day} {ended}")


def rows_of(reply, separator=","):
    text = b"".join(reply).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text), delimiter=separator))


@pytest.fixture
def long_week(person, team):
    """Monday 3 March to Friday from 08:00 to 18:30, and Saturday from 08:00 to 12:00."""
    for day in range(3, 8):
        work(person, f"2025-03-0{day}", "08:00-18:30")
    work(person, "2025-03-08", "08:00-12:00")
