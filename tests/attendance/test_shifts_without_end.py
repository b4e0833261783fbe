"""Shifts with no end time, which is what the schedules of 0.1.0 became."""

import pytest

from attendance.schedules.models import Closure
from enrollment.people import changes, memberships
from enrollment.people.models import Group, Person
from tests.attendance.conftest import add_shift, enter, local, sheet_of
from tests.groups import group_of


def join(person, name, start="09:00", at="2025-01-01"):
    group = group_of(name, person, since=local(at))
    add_shift(group, name, start, None)
    return group


def week(person, group=None):
    """Monday 3 to Sunday 9 March: Present, Late, Absent, Excused, ? for not yet, - for nothing."""
    days = {
        when.day: day.status for when, day in sheet_of(person, "2025-03-03", "2025-03-09", group).days.items()
    }
    return "".join(
        "?" if days.get(day) == "expected" else days.get(day, "-")[0].upper() for day in range(3, 10)
    )


@pytest.fixture
def group(person):
    return join(person, "Team")


def test_grace_late_absent_and_a_day_that_is_not_expected(person, group):
    enter(
        person, "in 2025-03-03 09:05:59", "in 2025-03-04 09:06", "out 2025-03-06 17:00", "in 2025-03-08 12:00"
    )
    assert week(person) == "PLAPAP-"
    assert [day.minutes_late for day in sheet_of(person, "2025-03-04").days.values()] == [6]


def test_nobody_is_absent_before_their_time(person, group, clock):
    clock("2025-03-04 09:05")
    assert week(person) == "A?-----"
    clock("2025-03-04 09:06")
    assert week(person) == "AA-----"
    group.shifts.update(start=None)
    assert week(person) == "A?-----"
    enter(person, "in 2025-03-03 23:00")
    assert week(person) == "P?-----"


def test_closed_and_excused_days(person, group):
    Closure.objects.create(first="2025-03-03", last="2025-03-03")
    Closure.objects.create(first="2025-03-04", last="2025-03-04", group=group)
    Closure.objects.create(first="2025-03-05", last="2025-03-05", group=Group.objects.create(name="Other"))
    person.excuses.create(first="2025-03-06", last="2025-03-07")
    enter(person, "in 2025-03-03 11:00", "in 2025-03-07 11:00")
    assert week(person) == "P-AEP--"


def test_before_joining_the_group(person, group):
    person.memberships.update(since=local("2025-03-04 10:00"))
    enter(person, "in 2025-03-03 11:00", "in 2025-03-04 10:05")
    assert week(person) == "PPAAA--"
    memberships.leave([(person.pk, group.pk)])
    memberships.join([(person.pk, group.pk)])
    assert week(person) == "PPAAA--"


def test_deactivation_and_reactivation(person, group, clock):
    clock("2025-03-04 11:00")
    changes.set_active(person, False, "tests")
    clock("2025-03-06 10:00")
    assert week(person) == "A------"
    changes.set_active(person, True, "tests")
    clock("2025-03-10 10:00")
    assert week(person) == "A---A--"


def test_a_new_schedule_leaves_earlier_days_alone(person, group, operator, clock):
    enter(person, "in 2025-03-03 09:30", "in 2025-03-05 09:30")
    clock("2025-03-05 07:00")
    new = {"name": "Team", "repeat": "weekly", "every_weeks": 1, "weekdays": [1, 3, 6], "start": "10:00"}
    new |= {"grace_minutes": 0, "first": "2025-03-05"}
    assert operator.post(f"/shifts/{group.shifts.get().pk}", new).status_code == 302
    clock("2025-03-10 07:00")
    assert week(person) == "LAP--A-"


def test_the_earliest_start_counts_unless_one_group_is_asked_for(person, group):
    afternoon = join(person, "Afternoon", "14:00")
    enter(person, "in 2025-03-03 13:00")
    assert (week(person)[0], week(person, afternoon)[0]) == ("L", "P")


@pytest.mark.parametrize(
    ("start", "arrival", "marks"),
    [("22:00", "2025-03-04 00:30", "LAAAA--"), ("00:00", "2025-03-03 23:55", "APAAA--")],
)
def test_a_night_shift_is_judged_across_midnight(person, start, arrival, marks):
    join(person, "Nights", start)
    enter(person, f"in {arrival}")
    assert week(person) == marks
    assert [day.status[0].upper() for day in sheet_of(person, "2025-03-03").days.values()] == [marks[0]]


def test_merging_keeps_the_date_of_joining(person):
    double = Person.objects.create(name="Double")
    join(double, "Team", at="2025-03-05")
    changes.merge(double, person, "tests")
    assert week(person) == "--AAA--"


def test_someone_who_is_still_there_from_the_day_before_is_neither_absent_nor_late(person, group):
    enter(person, "in 2025-03-02 20:00", "out 2025-03-03 11:00")
    assert week(person) == "PAAAA--"
    enter(person, "in 2025-03-03 11:30")
    assert week(person) == "PAAAA--"


def test_a_break_in_last_nights_shift_is_not_an_arrival_for_tonights(person):
    join(person, "Nights", "22:00")
    enter(
        person, "in 2025-03-03 22:00", "out 2025-03-04 04:00", "in 2025-03-04 04:30", "out 2025-03-04 06:00"
    )
    assert week(person) == "PAAAA--"
    enter(person, "in 2025-03-04 22:40")
    assert [day.minutes_late for day in sheet_of(person, "2025-03-04").days.values()] == [40]
