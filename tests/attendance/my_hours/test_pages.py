import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date

import pytest
from django.db import connection
from django.test import Client

from attendance import check_ins
from attendance.my_hours import asking, deciding
from attendance.my_hours.models import HoursLink, Request
from attendance.pay.closing import close
from attendance.reports.day_total import minutes_at
from attendance.schedules import changes as shifts
from core.backup import removals
from core.backup.models import Removal
from core.web.errors import Refusal
from enrollment import erasure
from enrollment.people import changes
from enrollment.people.models import Person
from tests.attendance.conftest import add_shift, enter, kind_named, marks_of, sheet_of
from tests.attendance.pay.conftest import set_rules


def new_link(operator, person):
    return re.search(r"/my-hours/fs_[\w-]+", operator.post(f"/people/{person.pk}/my-hours-link").text)[0]


def decide(operator, state, **more):
    return operator.post(
        f"/requests/{Request.objects.latest('pk').pk}", {"state": state, **more}, follow=True
    )


@pytest.fixture
def link(operator, person, clock):
    clock("2025-03-05 12:00")
    return new_link(operator, person)


def test_it_shows_their_own_days_and_nobody_elses(client, link, person, team):
    add_shift(team, "Nights", "22:00", "06:00", first="2025-02-28")
    enter(
        person, "in 2025-02-28 22:00", "out 2025-03-01 06:00", "in 2025-03-03 22:10", "out 2025-03-04 05:55"
    )
    [theirs] = enter(Person.objects.create(name="Other"), "in 2025-03-04 07:41")
    person.excuses.create(kind=kind_named("Holiday"), first="2025-03-06", last="2025-03-07")

    reply = client.get(link)

    for words in ("First Person", "In 22:10", "Out 05:55", "7:45", "10 min late", "22:00–06:00", "Holiday"):
        assert words in reply.text
    assert [words for words in ("Other", "07:41", "Out 06:00") if words in reply.text] == []
    assert "Out 06:00" in client.get(f"{link}?month=2025-02").text
    assert reply["Referrer-Policy"] == "strict-origin"
    client.post(f"{link}/correction?entry={theirs.pk}", {"date": "2025-03-04", "left": "08:00", "note": "No"})
    assert not Request.objects.exists()
    for month in ("9999-12", "0001-01", "2025-13", "March"):
        assert client.get(f"{link}?month={month}").status_code == 200


def test_a_link_ends_when_it_is_replaced_or_revoked_or_its_person_goes(client, operator, link, person):
    def works(path):
        return client.get(path).status_code == 200

    old = HoursLink.objects.values().get()
    assert link.rpartition("/")[2] not in str(old)
    second = new_link(operator, person)
    assert (works(link), works(second)) == (False, True)
    operator.post(f"/people/{person.pk}/my-hours-link", {"revoke": ""})
    assert not works(second)

    HoursLink.objects.create(**old)  # as a restore would
    Removal.objects.update(owed=True)
    removals.repeat_owed()
    assert not works(link)

    third = new_link(operator, person)
    changes.set_active(person, False, "tests")
    assert not works(third)
    changes.set_active(person, True, "tests")
    client.post(f"{third}/leave", {"kind": kind_named("Sick").pk, "first": "2025-03-06"})
    assert Request.objects.exists()
    erasure.erase(person, "tests")
    assert not works(third)
    assert not Request.objects.exists()


@pytest.mark.parametrize(
    ("wrong", "typed", "minutes"),
    [
        (None, {"arrived": "22:00", "left": "01:00"}, 660),
        (0, {"arrived": "08:30"}, 510),
        (1, {"arrived": "18:00", "left": "16:00", "date": "2025-03-02"}, 420),
        (1, {"left": "17:00", "remove": ""}, 0),
    ],
)
def test_a_correction_counts_once_it_is_approved(client, operator, link, person, wrong, typed, minutes):
    entries = enter(person, "in 2025-03-03 09:00", "out 2025-03-03 17:00")
    query = "" if wrong is None else f"?entry={entries[wrong].pk}"
    for _ in range(2):
        client.post(f"{link}/correction{query}", {"date": "2025-03-03", "note": "Forgot"} | typed)
    assert sheet_of(person, "2025-03-03").minutes == 480
    assert "1 request waits" in operator.get("/attention").text

    assert "Approved." in decide(operator, "approved").text
    assert "operator has already approved" in decide(operator, "declined").text

    assert sheet_of(person, "2025-03-03").minutes == minutes
    assert "Approved" in client.get(link).text


@pytest.mark.parametrize(
    ("there", "wrong", "typed"),
    [
        ("in 2025-03-03 22:00", False, {"date": "2025-03-03", "left": "06:00"}),
        ("in 2025-03-03 22:00", False, {"date": "2025-03-04", "left": "06:00"}),
        ("out 2025-03-04 06:00", False, {"date": "2025-03-03", "arrived": "22:00"}),
        ("out 2025-03-04 06:00", False, {"date": "2025-03-04", "arrived": "22:00"}),
        ("out 2025-03-04 06:30", True, {"date": "2025-03-04", "arrived": "22:00", "left": "06:00"}),
    ],
)
def test_a_night_is_completed_from_either_of_its_dates(client, operator, link, person, there, wrong, typed):
    [entry] = enter(person, there)
    client.post(f"{link}/correction?entry={entry.pk if wrong else ''}", typed | {"note": "Forgot"})
    assert there[-5:] in operator.get("/requests").text.partition("Entries now")[2]
    decide(operator, "approved")
    assert sheet_of(person, "2025-03-03").minutes == 480


@pytest.mark.parametrize(("occurrence", "minutes"), [("first", 270), ("second", 330)])
def test_a_time_that_occurred_twice_is_asked_about(client, operator, link, person, occurrence, minutes):
    enter(person, "in 2024-10-26 22:00")
    typed = {"date": "2024-10-26", "left": "02:30", "note": "Forgot"}
    assert "occurs twice" in client.post(f"{link}/correction", typed).text
    client.post(f"{link}/correction", typed | {"occurrence": occurrence})
    decide(operator, "approved")
    assert sheet_of(person, "2024-10-26").minutes == minutes


def test_it_says_when_hours_are_final_and_what_of_them_is_paid(client, link, person, team):
    set_rules(team, break_after=360, break_minutes=30)
    enter(person, "in 2025-02-03 09:00", "out 2025-02-03 17:00")
    close(date(2025, 2, 1), date(2025, 2, 28), "tests")
    february = client.get(f"{link}?month=2025-02").text
    assert "are final" in february and "Paid hours 7:30" in february
    assert "are final" not in client.get(link).text


def test_a_correction_that_would_turn_a_stay_round_is_refused(client, link, person):
    came, left = enter(person, "in 2025-03-03 18:00", "out 2025-03-03 23:50")
    for entry, typed in ((left, {"left": "00:30"}), (came, {"arrived": "23:55"})):
        reply = client.post(
            f"{link}/correction?entry={entry.pk}", typed | {"date": "2025-03-03", "note": "-"}
        )
        assert "leave before you arrived" in reply.text
    assert not Request.objects.exists()


@pytest.mark.parametrize(
    ("typed", "error"),
    [
        ({}, "Give the time"),
        ({"arrived": "09:00", "left": "09:00"}, "the same"),
        ({"date": "2025-03-05", "left": "12:01"}, "in the future"),
        ({"date": "2024-03-31", "left": "02:30"}, "does not exist"),
    ],
)
def test_an_impossible_time_is_refused(client, link, typed, error):
    assert error in client.post(f"{link}/correction", {"date": "2025-03-03", "note": "Forgot"} | typed).text
    assert not Request.objects.exists()


def test_a_request_that_cannot_be_carried_out_stays_open(client, operator, link, person):
    [entry] = enter(person, "in 2025-03-03 09:00")
    client.post(f"{link}/correction?entry={entry.pk}", {"date": "2025-03-03", "note": "No", "remove": ""})
    check_ins.correct(entry, "out", entry.at, "", "tests")
    assert "already been corrected" in decide(operator, "approved").text
    decide(operator, "declined", answer="Mended already")
    assert "Mended already" in client.get(link).text


def test_leave_is_asked_for_taken_back_and_approved(client, operator, link, person, team, clock, monkeypatch):
    shift = add_shift(team, "Days", "09:00", "17:00")
    asked = {"kind": kind_named("Holiday").pk, "first": "2025-03-10", "part": "Days (09:00–17:00)"}
    client.post(f"{link}/leave", asked)
    Client().post(
        new_link(operator, Person.objects.create(name="Other")), {"withdraw": Request.objects.get().pk}
    )
    client.post(link, {"withdraw": Request.objects.get().pk})
    assert not Request.objects.exists()

    client.post(f"{link}/leave", asked)
    monkeypatch.setattr(asking, "MOST_OPEN", 1)
    assert "too many" in client.post(f"{link}/leave", asked | {"first": "2025-03-11"}).text
    shifts.edit(shift, {"grace_minutes": 9}, None, "tests")
    decide(operator, "approved")
    assert "already on the list" in client.post(f"{link}/leave", asked).text
    clock("2025-03-12 08:00")
    assert marks_of(person, "2025-03-10", "2025-03-11") == "EA"


@pytest.mark.django_db(transaction=True)
def test_of_operators_who_race_one_decides(person):
    asked = person.requests.create(kind=kind_named("Sick"), first="2025-03-03", last="2025-03-03")
    states, ready = [Request.State.APPROVED, Request.State.DECLINED] * 2, threading.Barrier(4)

    def attempt(state):
        with closing(connection):
            own = Request.objects.get(pk=asked.pk)
            ready.wait()
            try:
                deciding.decide(own, state, "", "tests")
            except Refusal as refusal:
                return refusal.code
            return state

    with ThreadPoolExecutor(4) as pool:
        [won] = [outcome for outcome in pool.map(attempt, states) if outcome != "already_decided"]
    assert (Request.objects.get().state, person.excuses.count()) == (won, won == "approved")


def test_a_check_out_has_its_workdays_total(person, team):
    add_shift(team, "Nights", "22:00", "06:00")
    night = ("in 2025-03-03 22:00", "out 2025-03-04 02:00", "in 2025-03-04 02:30", "out 2025-03-04 06:05")
    totals = [minutes_at(*enter(person, entry)) for entry in (*night, "out 2025-03-04 15:00")]
    assert totals == [None, 240, None, 455, None]
