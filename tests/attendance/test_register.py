"""A factory with night shifts and a school with lessons, through the API."""

import csv

import pytest

from attendance.models import AttendanceSettings
from attendance.schedules.models import Shift
from enrollment.people import changes
from enrollment.people.models import Group
from tests.attendance.conftest import add_shift, enter, marks_of, sheet_of
from tests.core.api.calls import error_of

JSON = "application/json"
WEEK = "from=2025-03-03&to=2025-03-09"
NIGHTS = {
    "name": "Nights",
    "weekdays": [1, 2, 3, 4, 5],
    "start": "22:00",
    "end": "06:00",
    "from": "2025-03-03",
}


def rows(api, call, *keys, query=WEEK):
    return [tuple(row[key] for key in keys) for row in api.get(f"/api/v1/{call}?{query}").json()["results"]]


@pytest.fixture
def nights(api, person):
    group = api.post("/api/v1/groups", {"name": "Nights"}, JSON).json()["id"]
    joined = api.post(f"/api/v1/groups/{group}/members", {"person": person.pk, "since": "2024-06-01"}, JSON)
    assert joined.status_code == 201
    return api.post("/api/v1/shifts", NIGHTS | {"group": group}, JSON).json()


@pytest.fixture
def lessons(team):
    return [add_shift(team, f"At {hour}", f"{hour:02}:00", f"{hour + 1}:00") for hour in (9, 11, 14)]


@pytest.mark.parametrize("with_shift", [True, False])
def test_five_nights_with_a_break_are_five_workdays(api, person, nights, with_shift):
    if not with_shift:
        Shift.objects.all().delete()
    for day in range(3, 8):
        morning = f"2025-03-0{day + 1}"
        enter(person, f"in 2025-03-0{day} 22:00", f"out {morning} 02:00")
        enter(person, f"in {morning} 02:30", f"out {morning} 06:00")

    assert rows(api, "timesheet", "date", "minutes") == [(f"2025-03-0{day}", 450) for day in range(3, 8)]
    assert rows(api, "timesheet", "first_in", "last_out")[0] == (
        "2025-03-03T21:00:00Z",
        "2025-03-04T05:00:00Z",
    )
    assert rows(api, "register", "status") == [("present",)] * 5 * with_shift


def test_arriving_after_midnight_is_late_on_one_workday_everywhere(api, operator, person, nights):
    enter(person, "in 2025-03-04 00:30", "out 2025-03-04 06:00")

    assert rows(api, "timesheet", "date", "minutes", "minutes_late") == [("2025-03-03", 330, 150)]
    first = rows(api, "register", "date", "shift", "status", "minutes_late")[0]
    assert first == ("2025-03-03", {"id": nights["id"], "name": "Nights"}, "late", 150)
    export = operator.get(f"/timesheets/export?{WEEK}").getvalue().decode("utf-8-sig")
    assert [day["Minutes late"] for day in csv.DictReader(export.splitlines())] == ["150", "", "", "", ""]
    assert "150 min late" in operator.get(f"/timesheets?{WEEK}&person={person.pk}").text


@pytest.mark.parametrize(
    ("entries", "marks"),
    [
        (["in 08:55", "out 10:00"], "PAA"),
        (["in 08:55", "out 15:00"], "PPP"),
        (["in 09:06", "out 11:30"], "L<A"),
        (["in 08:55", "out 09:55"], "PAA"),
        (["in 08:55", "out 09:20", "in 09:30", "out 10:00"], "PAA"),
        (["in 10:00", "out 11:00:40"], "AAA"),
        (["in 08:55"], "PAA"),
        (["out 15:02"], "AAP"),
    ],
)
def test_someone_is_present_only_at_the_lessons_that_they_were_there_for(person, lessons, entries, marks):
    enter(person, *(entry.replace(" ", " 2025-03-03 ") for entry in entries))
    assert marks_of(person, "2025-03-03") == marks


@pytest.mark.parametrize(
    ("arrivals", "marks"), [(["08:55"], "PAAA"), (["09:20"], "LAAA"), (["09:55", "14:10"], "APAL")]
)
def test_without_check_outs_only_a_check_in_for_that_lesson_counts(
    person, team, lessons, clock, arrivals, marks
):
    AttendanceSettings.change(people_check_out=False)
    add_shift(team, "At 10", "10:00", "11:00")
    enter(person, *(f"in 2025-03-03 {at}" for at in arrivals))
    clock("2025-03-03 16:00")
    assert marks_of(person, "2025-03-03") == marks
    clock("2025-03-10 16:00")
    AttendanceSettings.change(people_check_out=True)
    assert marks_of(person, "2025-03-03") == marks


def test_while_someone_is_in_they_are_at_each_lesson_that_begins(person, lessons, clock):
    enter(person, "in 2025-03-03 08:55")
    clock("2025-03-03 11:30")
    assert marks_of(person, "2025-03-03") == "PP?"


def test_leaving_early_is_present_with_a_note_and_a_percentage_leaves_out_excuses(api, person, lessons):
    enter(person, "in 2025-03-03 08:55", "out 2025-03-03 11:30")
    person.excuses.create(first="2025-03-04", last="2025-03-07")
    found = rows(api, "register", "status", "left_early", "minutes_early")
    assert found[:4] == [
        ("present", False, 0),
        ("present", True, 30),
        ("absent", False, 0),
        ("excused", False, 0),
    ]
    assert str(sheet_of(person, "2025-03-03", "2025-03-09").tally.percentage) == "66.7"


@pytest.mark.parametrize("how", ["moved", "taken out", "group deleted", "shift changed", "shift ended"])
def test_the_past_is_unchanged(api, person, nights, how):
    enter(person, "in 2025-03-03 22:30", "out 2025-03-04 06:00")
    person.excuses.create(first="2025-03-05", last="2025-03-05")
    group, shift = nights["group"]["id"], f"/api/v1/shifts/{nights['id']}"
    urls = [
        f"/api/v1/{call}?{WEEK}{only}"
        for call in ("register", "timesheet")
        for only in ("", f"&group={group}")
    ]
    before = [api.get(url).json() for url in urls]
    assert [row["status"] for row in before[1]["results"]] == [
        "late",
        "absent",
        "excused",
        "absent",
        "absent",
    ]
    other = Group.objects.create(name="Days")
    add_shift(other, "Days", "09:00", "17:00")

    reply = {
        "moved": lambda: api.patch(f"/api/v1/people/{person.pk}", {"groups": [other.pk]}, JSON),
        "taken out": lambda: api.delete(f"/api/v1/groups/{group}/members/{person.pk}"),
        "group deleted": lambda: api.delete(f"/api/v1/groups/{group}"),
        "shift changed": lambda: api.patch(
            shift, {"name": "New", "start": "23:00", "from": "2025-03-03"}, JSON
        ),
        "shift ended": lambda: api.delete(shift),
    }[how]()

    assert reply.status_code in (200, 204)
    assert [api.get(url).json() for url in urls] == before


def test_a_shift_from_next_month_and_an_edit_of_the_present_one_keep_their_dates(api, nights, clock):
    clock("2025-03-10 12:00")
    url = f"/api/v1/shifts/{nights['id']}"
    api.patch(url, {"start": "23:00", "from": "2025-04-01"}, JSON)
    api.patch(url, {"grace_minutes": 15}, JSON)
    assert sorted(rows(api, "shifts", "from", "until", "start", "grace_minutes", query="")) == [
        ("2025-03-03", "2025-03-09", "22:00", 5),
        ("2025-03-10", "2025-03-31", "22:00", 15),
        ("2025-04-01", None, "23:00", 5),
    ]
    assert error_of(api.patch(url, {"grace_minutes": 0}, JSON)) == (409, "shift_over")


def test_a_shift_sent_twice_is_one_and_takes_a_place_by_name_or_id(api, nights):
    body = NIGHTS | {"group": nights["group"]["id"]}
    assert api.post("/api/v1/shifts", body, JSON).json() == nights
    named = api.post("/api/v1/shifts", body | {"place": "North"}, JSON).json()
    assert api.post("/api/v1/shifts", body | {"place": named["place"]["id"]}, JSON).json() == named
    assert error_of(api.post("/api/v1/places", {"name": "north"}, JSON)) == (409, "duplicate_name")


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"weekdays": [0]}, (400, "invalid")),
        ({"start": "25:00"}, (400, "invalid")),
        ({"from": 20250303}, (400, "invalid")),
        ({"place": True}, (400, "invalid")),
        ({"weekdays": []}, (409, "impossible_shift")),
        ({"start": None}, (409, "impossible_shift")),
        ({"until": "2025-03-02"}, (409, "reversed_dates")),
        ({"group": 10**9, "place": "New"}, (404, "not_found")),
    ],
)
def test_an_odd_shift_is_refused(api, team, change, error):
    assert error_of(api.post("/api/v1/shifts", NIGHTS | {"group": team.pk} | change, JSON)) == error
    assert rows(api, "shifts", query="") == rows(api, "places", query="") == []


def test_hidden_seconds_cost_no_minute(person):
    enter(person, "in 2025-03-03 09:00:55", "out 2025-03-03 17:00:02")
    assert str(sheet_of(person, "2025-03-03").hours) == "8.00"


def test_deactivating_someone_keeps_that_mornings_marks(person, lessons, clock):
    enter(person, "in 2025-03-03 09:10", "out 2025-03-03 10:00")
    clock("2025-03-03 11:30")
    changes.set_active(person, False, "tests")
    clock("2025-03-04 18:00")
    assert marks_of(person, "2025-03-03", "2025-03-04") == "L"
