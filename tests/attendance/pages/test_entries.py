import pytest

from attendance import check_ins
from attendance.models import CheckIn
from core.accounts.models import AuditEntry
from enrollment.people.models import Person
from tests.attendance.conftest import enter, local, sheet_of

ADD = "/timesheets/entries/add"


def ticked(entries):
    return "&".join(f"entry={entry.pk}" for entry in entries)


def typed(people, date, time, **more):
    return {
        "people": [p.pk for p in people],
        "direction": "in",
        "date": date,
        "time": time,
        "reason": "outage",
    } | more


@pytest.fixture
def both(person):
    return [person, Person.objects.create(name="Second Person")]


def test_adding_for_many_twice_adds_once(operator, both):
    for words in ("Saved 2 entries", "Nothing was added"):
        assert words in operator.post(ADD, typed(both, "2025-03-03", "09:00"), follow=True).text
    stored = CheckIn.objects.values_list("at", "how", "made_by", "reason")
    assert list(stored) == [(local("2025-03-03 09:00"), "manual", "operator", "outage")] * 2
    assert AuditEntry.objects.filter(action="changed_check_in").count() == 2


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"date": "2025-03-30", "time": "02:30"}, "02:30 does not exist"),
        ({"date": "2025-10-26", "time": "02:30"}, 'type="radio" name="occurrence"'),
        ({"date": "2999-01-01"}, "in the future"),
        ({"date": "0001-01-01"}, "1900"),
        ({"reason": " "}, "required"),
        ({"people": []}, "Tick at least one"),
        ({"people": ["9" * 30]}, "Tick at least one"),
    ],
)
def test_what_cannot_be_added(operator, person, change, words):
    assert words in operator.post(ADD, typed([person], "2025-03-03", "09:00") | change).text
    assert not CheckIn.objects.exists()


@pytest.mark.parametrize(("occurrence", "utc_hour"), [("first", 0), ("second", 1)])
def test_a_time_that_occurs_twice_is_stored_as_answered(operator, person, occurrence, utc_hour):
    operator.post(ADD, typed([person], "2025-10-26", "02:30", occurrence=occurrence))
    assert CheckIn.objects.get().at.hour == utc_hour


def test_a_correction_keeps_the_original_and_cannot_be_applied_twice(operator, person):
    _, out = enter(person, "in 2025-03-03 09:00", "out 2025-03-03 12:00:20")
    url = f"/timesheets/entries/change?entry={out.pk}&person={person.pk}"
    assert (
        "Nothing is different" in operator.post(url, typed([], "2025-03-03", "12:00", direction="out")).text
    )
    for _ in range(2):
        reply = operator.post(url, typed([], "2025-03-03", "17:30", direction="out", reason="left <late>"))
    assert reply.url == f"/timesheets/entries?person={person.pk}"
    assert (sheet_of(person, "2025-03-03").minutes, CheckIn.objects.count()) == (510, 3)
    page = operator.get(reply.url).text
    assert all(
        words in page for words in ("Voided by operator", "left &lt;late&gt;", "Was: Out, 2025-03-03 12:00")
    )


def test_correcting_and_voiding_many(operator, both):
    entries = enter(both[0], "in 2025-03-03 09:00") + enter(both[1], "in 2025-03-04 09:10")
    operator.post(f"/timesheets/entries/change?{ticked(entries)}", {"time": "08:00", "reason": "queue"})
    valid = CheckIn.objects.valid().in_order()
    assert [entry.at for entry in valid] == [local("2025-03-03 08:00"), local("2025-03-04 08:00")]
    url = f"/timesheets/entries/change?{ticked(valid)}"
    assert operator.post(url, {"void": ""}).status_code == 200
    operator.post(url, {"void": "", "void-reason": "a drill"})
    assert not valid.all()


def test_completing_the_list_to_correct(operator, both):
    entries = enter(both[0], "in 2025-03-03 22:00") + enter(both[1], "out 2025-03-05 12:00")
    assert operator.get("/timesheets/to-correct").context["page"].rows == entries[::-1]
    url = f"/timesheets/to-correct/complete?{ticked(entries)}"
    assert "over 16 hours" in operator.post(url, {"time": "21:00", "reason": "forgot"}).text
    operator.post(url, {"time": "06:00", "reason": "forgot"})
    assert [sheet_of(who, "2025-03-01", "2025-03-09").minutes for who in both] == [480, 360]
    assert "Nothing to correct" in operator.get("/timesheets/to-correct").text


@pytest.mark.parametrize(
    ("day", "time"),
    [
        (["in 2025-03-03 09:00", "out 2025-03-03 12:00", "out 2025-03-03 17:00"], "08:00"),
        (["in 2025-03-03 09:00", "in 2025-03-03 20:00", "out 2025-03-04 06:00"], "22:00"),
        (["in 2025-03-03 09:00", "in 2025-03-03 13:00"], "17:00"),
    ],
)
def test_completing_an_entry_never_changes_another_stay(operator, person, day, time):
    enter(person, *day)
    listed = operator.get("/timesheets/to-correct").context["page"].rows
    url = f"/timesheets/to-correct/complete?{ticked(listed)}"
    assert "another stay" in operator.post(url, {"time": time, "reason": "forgot"}).text
    assert CheckIn.objects.count() == len(day)


def test_adding_for_many_completes_each_stay(operator, both, monkeypatch):
    monkeypatch.setattr(check_ins, "PEOPLE_PER_TRANSACTION", 2)
    everyone = [*both, Person.objects.create(name="Third Person")]
    enter(everyone[0], "in 2025-03-02 09:00", "out 2025-03-02 10:00", "in 2025-03-03 09:00")
    enter(everyone[1], "in 2025-03-03 16:00", "in 2025-03-04 09:00", "out 2025-03-04 10:00")
    operator.post(ADD, typed(everyone, "2025-03-03", "17:00", direction="out"))
    assert [sheet_of(who, "2025-03-03").minutes for who in everyone] == [480, 60, 0]
    assert [row.person for row in operator.get("/timesheets/to-correct").context["page"].rows] == everyone[2:]


def test_a_correction_cannot_put_a_check_out_before_its_check_in(operator, person):
    stay = enter(person, "in 2025-03-03 09:00", "out 2025-03-03 17:00")
    for entry, time in zip(stay, ("17:30", "08:00"), strict=True):
        change = typed([], "2025-03-03", time, direction=entry.direction)
        assert (
            "before checking in" in operator.post(f"/timesheets/entries/change?entry={entry.pk}", change).text
        )
    operator.post(f"/timesheets/entries/change?{ticked(stay)}", {"date": "2025-03-02", "reason": "wrong day"})
    assert sheet_of(person, "2025-03-02").minutes == 480
