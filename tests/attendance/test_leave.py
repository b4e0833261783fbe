from datetime import date, time
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attendance.reports import leave_year
from attendance.reports.leave import Cover
from attendance.schedules import changes
from attendance.schedules.models import Closure, Excuse, LeaveKind, Part, Shift
from attendance.schedules.timetables import Timetable, on_date
from core.accounts.models import AuditEntry
from core.local_time import MINUTE
from tests.attendance.conftest import BERLIN, add_shift, enter, kind_named, marks_of, sheet_of
from tests.attendance.pages.test_exports import WEEK, table


def give(person, kind, first, last=None, **fields):
    return person.excuses.create(kind=kind and kind_named(kind), first=first, last=last or first, **fields)


def taken(person, first="2025-03-03", last="2025-03-16"):
    return {kind.name: (one.days, one.minutes) for kind, one in sheet_of(person, first, last).leave.items()}


def test_only_days_with_shifts_are_taken(person, team):
    add_shift(team, "Days", "09:00", "17:00")
    Closure.objects.create(first="2025-03-07", last="2025-03-07")
    give(person, "Holiday", "2025-03-06", "2025-03-10")
    give(person, None, "2025-03-10", "2025-03-11")
    assert taken(person) == {"Holiday": (2, 960)}
    assert marks_of(person, "2025-03-05", "2025-03-12") == "AEEEA"


def test_someone_with_no_shifts_takes_weekdays_or_a_weekend_alone(person):
    Closure.objects.create(first="2025-03-07", last="2025-03-07")
    give(person, "Holiday", "2025-03-03", "2025-03-10")
    give(person, "Sick", "2025-03-15", part=Part.FIRST_HALF)
    give(person, None, "2025-03-12")
    assert taken(person) == {"Holiday": (5, 0), "Sick": (Decimal("0.5"), 0)}
    sheet = sheet_of(person, "2025-03-03", "2025-03-16")
    assert (sheet.present, sheet.counts["present"], sheet.counts["excused"]) == (0, 0, 6)


@pytest.mark.parametrize(
    ("part", "stay", "mark", "late", "minutes"),
    [
        (Part.FIRST_HALF, ("13:05", "17:00"), "P", 0, 240),
        (Part.FIRST_HALF, ("13:20", "17:00"), "L", 20, 240),
        (Part.FIRST_HALF, ("12:00", "17:00"), "P", 0, 180),
        (Part.FIRST_HALF, (), "A", 0, 240),
        (Part.SECOND_HALF, ("09:00", "12:55"), "P", 0, 240),
        (Part.SECOND_HALF, ("09:00", "12:00"), "<", 0, 240),
        (Part.WHOLE, ("09:00", "10:00"), "P", 0, 420),
    ],
)
def test_the_other_half_is_still_due(person, team, part, stay, mark, late, minutes):
    add_shift(team, "Days", "09:00", "17:00")
    give(person, "Sick", "2025-03-03", part=part)
    enter(person, *(f"{way} 2025-03-03 {at}" for way, at in zip(("in", "out"), stay, strict=False)))
    [day] = sheet_of(person, "2025-03-03").days.values()
    assert (marks_of(person, "2025-03-03"), day.minutes_late) == (mark, late)
    assert taken(person) == {"Sick": (1 if part == Part.WHOLE else Decimal("0.5"), minutes)}


def test_someone_with_the_morning_off_is_not_missing(operator, person, team, clock):
    add_shift(team, "Days", "09:00", "17:00")
    give(person, "Holiday", "2025-03-03", part=Part.FIRST_HALF)
    clock("2025-03-03 10:00")
    assert "13:00" in operator.get("/today").text


def test_leave_for_one_shift_follows_it_to_another_time_of_the_day_and_back(person, team, clock):
    clock("2025-03-01 12:00")
    maths, day = add_shift(team, "Maths", "09:00", "10:00"), date(2025, 3, 3)
    give(person, "Sick", "2025-03-03", shift=maths)
    changes.move(maths, day, day, time(11), time(13), "tests")
    clock("2025-03-04 12:00")
    assert (taken(person), marks_of(person, "2025-03-03")) == ({"Sick": (1, 120)}, "E")
    clock("2025-03-01 12:00")
    changes.restore(maths.cancellations.get(), "tests")
    clock("2025-03-04 12:00")
    assert taken(person) == {"Sick": (1, 60)}


def test_leave_for_one_shift_follows_an_edit_of_it(operator, person, team, clock):
    clock("2025-03-01 12:00")
    maths = add_shift(team, "Maths", "09:00", "10:00")
    add_shift(team, "Art", "10:00", "13:00")
    url = f"/people/{person.pk}/excused-days"
    asked = {"kind": kind_named("Sick").pk, "part": "Maths (09:00–10:00)"}
    assert "not planned" in operator.post(url, asked | {"first": "2025-03-08"}).text
    assert "one day" in operator.post(url, asked | {"first": "2025-03-04", "last": "2025-03-05"}).text
    operator.post(url, asked | {"first": "2025-03-04"})
    changes.edit(maths, {"name": "Algebra"}, None, "tests")
    clock("2025-03-05 12:00")
    assert marks_of(person, "2025-03-04") == "EA"
    assert taken(person) == {"Sick": (Decimal("0.25"), 60)}


def test_leave_is_not_given_twice_and_its_kind_stays_out_of_the_audit(operator, person):
    def add(kind, first, **more):
        asked = {"kind": kind_named(kind).pk, "first": first} | more
        return operator.post(f"/people/{person.pk}/excused-days", asked).status_code == 302

    give(person, None, "2025-03-03")
    assert add("Sick", "2025-03-03", part="first_half")
    assert add("Holiday", "2025-03-03", part="second_half")
    assert not add("Holiday", "2025-03-03", part="first_half")
    assert not add("Holiday", "2025-03-01", last="2025-03-05")
    assert taken(person) == {"Sick": (Decimal("0.5"), 0), "Holiday": (Decimal("0.5"), 0)}
    assert {entry.detail for entry in AuditEntry.objects.all()} == {"added leave 2025-03-03 to 2025-03-03"}


def test_pages_downloads_and_the_api_name_the_kind(administrator, api, person, team, clock):
    clock("2025-03-07 18:00")
    add_shift(team, "Days", "09:00", "17:00", first="2024-12-01")
    administrator.post("/leave/kinds", {"name": "Study", "offered": "on"})
    give(person, "Holiday", "2024-12-30", "2025-01-02")
    give(person, "Holiday", "2025-03-07", "2025-03-11")
    give(person, "Study", "2025-03-04", part=Part.SECOND_HALF)
    enter(person, "in 2025-03-04 09:00", "out 2025-03-04 13:00")

    [register] = table(administrator, f"/timesheets/register/export?{WEEK}")
    assert list(register.values())[3:7] == ["Present; Study 0.5", "Absent", "Absent", "Holiday"]
    [totals] = table(administrator, f"/timesheets/totals/export?{WEEK}")
    columns = ("Leave", "Days of paid leave", "Hours of paid leave", "Days of unpaid leave")
    assert [totals[name] for name in columns] == ["Study 0.5; Holiday 1", "1.00", "8.00", "0.50"]
    assert table(administrator, f"/timesheets/export?{WEEK}")[-1]["Leave"] == "Holiday 1"
    assert api.get(f"/api/v1/register?{WEEK}").json()["results"][-1]["leave"] == "Holiday"
    page = administrator.get(f"/timesheets/register?{WEEK}").text
    assert 'aria-label="Days: Holiday">Ho<' in page
    assert ">St½<" in page
    assert "<bdi>Study</bdi> 0.5" in administrator.get(f"/timesheets?{WEEK}").text

    [year] = table(administrator, "/leave/export")
    assert (year["Holiday"], year["Study"]) == ("3.00", "0.50")
    assert (3, 2) in [(so_far.days, ahead.days) for _, so_far, ahead in leave_year.of_person(person)]


CLOCKS = st.integers(0, 47).map(lambda halves: time(halves // 2, halves % 2 * 30))


@settings(max_examples=150)
@given(
    st.lists(st.tuples(CLOCKS, CLOCKS), min_size=1, max_size=3),
    st.lists(st.sampled_from([*Part, 1, 2]), max_size=3),
    st.sampled_from([date(2025, 3, 3), date(2025, 3, 29), date(2025, 10, 26)]),
)
def test_a_day_is_taken_once_however_its_shifts_and_leave_overlap(times, parts, day):
    planned = (on_date(Shift(pk=pk, start=a, end=b), day, BERLIN) for pk, (a, b) in enumerate(times, 1))
    shifts, kind = Timetable(planned).by_date[day], LeaveKind(pk=1)
    minutes = {one.start + n * MINUTE for one in shifts for n in range((one.end - one.start) // MINUTE)}

    def amount(*some):
        excuses = [
            Excuse(kind=kind, **{"part" if isinstance(one, Part) else "shift_id": one}) for one in some
        ]
        return Cover(excuses, shifts).taken()[kind]

    whole = amount(*parts, Part.FIRST_HALF, Part.SECOND_HALF)
    assert (whole.exact_days, whole.minutes) == (1, len(minutes))
    assert amount(Part.FIRST_HALF) == amount(Part.SECOND_HALF)
