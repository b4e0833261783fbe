import re
from datetime import date

import pytest

from attendance.models import Place
from attendance.schedules.models import Cancellation, Closure, Shift
from attendance.schedules.rota import Rota
from enrollment.people.models import Person
from tests.attendance.conftest import BERLIN, add_shift, enter, marks_of
from tests.groups import group_of

FORM = {"name": "Days", "start": "09:00", "end": "17:00", "grace_minutes": 5, "first": "2025-03-05"}
FORM |= {"repeat": "weekly", "weekdays": [1, 3], "every_weeks": 1}


def expected(person):
    """Their shifts in March, as day and hour."""
    timetable = Rota(date(2025, 3, 1), date(2025, 3, 31), BERLIN).timetables([person])[person.pk]
    return [f"{day.day}:{one.shift.start.hour}" for day, own in timetable.by_date.items() for one in own]


@pytest.fixture
def morning(team, clock):
    clock("2025-03-04 12:00")
    return add_shift(team, "Morning", "06:00", "14:00", "2025-03-03", last=date(2025, 3, 6))


@pytest.mark.parametrize(
    ("pattern", "days"),
    [
        ({"last": "2025-03-12"}, [5, 10, 12]),
        ({"every_weeks": 2}, [5, 17, 19, 31]),
        (
            {"repeat": "cycle", "days_on": 4, "days_off": 4, "last": "2025-03-21"},
            [5, 6, 7, 8, 13, 14, 15, 16, 21],
        ),
        ({"repeat": "once", "weekdays": []}, [5]),
    ],
)
def test_the_ways_to_repeat_survive_an_edit(operator, person, team, clock, pattern, days):
    operator.post("/shifts/add", FORM | pattern | {"group": team.pk})
    assert expected(person) == [f"{day}:9" for day in days]
    clock("2025-03-11 12:00")
    operator.post(f"/shifts/{Shift.objects.get().pk}", FORM | pattern | {"start": "10:00"})
    assert expected(person) == [f"{day}:{9 if day < 12 else 10}" for day in days]


def test_a_shift_is_for_a_group_or_for_one_person(operator, person, team):
    for owners in ({}, {"group": team.pk, "person": person.pk}):
        assert "either a group or a person" in operator.post("/shifts/add", FORM | owners).text
    week = operator.post("/shifts/add", FORM | {"person": person.pk}, follow=True)
    assert "09:00–17:00" in week.text
    assert expected(person)[0] == "5:9"


def test_one_date_is_cancelled_or_moved_and_put_back(operator, person, morning):
    url = f"/shifts/{morning.pk}/date?date=2025-03-"
    operator.post(url + "05", {"cancel": ""})
    operator.post(
        url + "06", {"move": "", "move-date": "2025-03-08", "move-start": "10:00", "move-end": "12:00"}
    )
    assert expected(person) == ["3:6", "4:6", "8:10"]
    assert all(word in operator.get("/shifts").text for word in ("Cancelled", "Moved", "This date only"))
    assert "Moved to Sat 2025-03-08, 10:00–12:00" in operator.get(url + "06").text
    for cancellation in Cancellation.objects.all():
        operator.post(f"{url}{cancellation.date:%d}", {"restore": cancellation.pk})
    assert expected(person) == ["3:6", "4:6", "5:6", "6:6"]


def test_nothing_is_moved_out_of_the_past_or_into_it(operator, person, morning):
    url = f"/shifts/{morning.pk}/date?date=2025-03-"
    assert operator.post(url + "04", {"cancel": ""}).status_code == 409
    into_the_past = {"move": "", "move-date": "2025-03-04", "move-start": "11:00", "move-end": "13:00"}
    assert "has passed" in operator.post(url + "05", into_the_past).text
    assert expected(person) == ["3:6", "4:6", "5:6", "6:6"]


def test_two_people_swap_and_an_edit_keeps_that(operator, person, morning):
    other = Person.objects.create(name="Other")
    add_shift(group_of("Late", other), "Late", "14:00", "22:00", "2025-03-05", last=date(2025, 3, 6))
    swap = {"swap": "", "swap-person": person.pk, "swap-other": other.pk, "swap-date": "2025-03-05"}
    operator.post(f"/shifts/{morning.pk}/date?date=2025-03-05", swap)
    assert (expected(person)[2:], expected(other)) == (["5:14", "6:6"], ["5:6", "6:14"])
    operator.post(f"/shifts/{morning.pk}", FORM | {"weekdays": [3, 4], "last": "2025-03-06"})
    assert expected(person)[2:] == ["5:14", "6:9"]
    closure = Closure.objects.create(first="2025-03-05", last="2025-03-05", group=morning.group)
    assert expected(other) == ["6:14"]
    closure.delete()
    operator.post(f"/shifts/{Shift.objects.latest('pk').pk}", FORM | {"weekdays": [4], "last": "2025-03-06"})
    assert expected(other) == ["6:14"]


def test_a_shift_is_ended_and_only_a_new_one_deleted(operator, person, morning):
    operator.post(f"/shifts/{morning.pk}", {"stop": "", "first": "2025-03-01"})
    assert expected(person) == ["3:6", "4:6"]
    Shift.objects.update(created_at=person.created_at)
    assert "has a past" in operator.post(f"/shifts/{morning.pk}", {"delete": ""}).text
    mistake = add_shift(person, "Mistake", "09:00", "10:00")
    operator.post(f"/shifts/{mistake.pk}", {"delete": ""})
    assert expected(person) == ["3:6", "4:6"]


def test_a_backdated_shift_says_why_it_has_no_marks(operator, person):
    group, register = group_of("New", person), "/timesheets/register?from=2025-03-03&to=2025-03-09"
    saved = operator.post("/shifts/add", FORM | {"group": group.pk}, follow=True)
    assert "1 member joined after its first day" in saved.text
    assert "joined a group after its shifts began" in operator.get(register).text
    operator.post(f"/people/groups/{group.pk}", {"join": "", "people": [person.pk], "date": "2025-03-01"})
    assert "joined a group after" not in operator.get(register).text
    assert marks_of(person, "2025-03-05") == "A"


def test_an_operator_sets_a_mark_with_a_reason_and_takes_it_back(operator, api, person, morning):
    query = "from=2025-03-03&to=2025-03-03"
    page = operator.get(f"/timesheets/register?{query}").text
    url = re.search(r'class="mark absent" href="(.*?)"', page)[1].replace("&amp;", "&")
    assert "required" in operator.post(url, {"status": "present"}).text
    mark = {
        "status": "present",
        "reason": "Kiosk <down>",
        "back": f"https://other.example/timesheets/register?{query}",
    }
    assert operator.post(url, mark).url == f"/timesheets/register?{query}"
    [row] = api.get(f"/api/v1/register?{query}").json()["results"]
    assert (row["status"], row["reason"]) == ("present", "Kiosk <down>")
    operator.post(url, {"remove": ""})
    assert marks_of(person, "2025-03-03") == "A"


def test_a_groups_percentage_covers_all_its_pages(operator, person, morning):
    others = [Person.objects.create(name=f"Other {number}") for number in range(59)]
    group = group_of("Team", *others, since=person.created_at)
    for who in (person, *others[:2]):
        enter(who, "in 2025-03-03 06:00", "out 2025-03-03 14:00")
    url = f"/timesheets?from=2025-03-03&to=2025-03-03&group={group.pk}"
    assert "whole=1" in operator.get(url).text
    assert "<b>5.0%</b>" in operator.get(f"{url}&whole=1").text


def test_a_stay_that_fits_no_shift_is_listed_until_it_is_accepted(operator, api, person, team):
    add_shift(team, "Days", "09:00", "17:00")
    wrong, _ = enter(person, "in 2025-03-03 16:25", "out 2025-03-04 08:20")
    enter(
        person, "in 2025-03-05 07:30", "out 2025-03-05 21:00", "in 2025-03-08 08:00", "out 2025-03-08 12:00"
    )

    def listed():
        days = api.get("/api/v1/timesheet?from=2025-03-03&to=2025-03-09").json()["results"]
        stays = operator.get("/timesheets/to-correct").context["misfits"]
        return [stay.check_in for stay in stays], [day["incomplete"] for day in days]

    assert listed() == ([wrong.pk], [True, False, False])
    operator.post("/timesheets/to-correct/accept", {"entry": wrong.pk})
    assert listed() == ([], [False] * 3)


def test_public_holidays_become_closed_dates_once(operator, person, team):
    add_shift(team, "Days", "09:00", "17:00")
    url, asked = "/timesheets/closed-dates/holidays", {"country": "DE", "year": 2025}
    assert "Choose a region" in operator.post(url, asked).text
    assert "Added 12 closed" in operator.post(url, asked | {"region": "BW"}, follow=True).text
    assert "Added 0 closed" in operator.post(url, asked | {"region": ""}, follow=True).text
    assert Closure.objects.get(first="2025-01-06", public_holiday=True).note == "Epiphany"
    assert marks_of(person, "2025-01-06", "2025-01-07") == "A"


@pytest.mark.parametrize("places", [0, 1, 2])
def test_only_a_site_with_several_places_sees_the_word(administrator, person, morning, places):
    for name in "NS"[:places]:
        administrator.post("/shifts/buildings", {"name": name})
    pages = "/today /today/roll-call /shifts /shifts/add /kiosks /timesheets/entries/add"
    for url in pages.split():
        assert bool(re.search(r"\bplaces?\b", administrator.get(url).text, re.IGNORECASE)) == (places == 2), (
            url
        )


def test_a_place_in_use_is_renamed_and_not_deleted(administrator, morning):
    place = Place.objects.create(name="North")
    Shift.objects.update(place=place)
    assert "only be renamed" in administrator.post(f"/shifts/buildings/{place.pk}", {"delete": ""}).text
    administrator.post(f"/shifts/buildings/{place.pk}", {"name": "South"})
    assert Shift.objects.get().place.name == "South"
