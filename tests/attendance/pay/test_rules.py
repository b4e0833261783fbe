from datetime import date, time

import pytest

from attendance.models import AttendanceSettings
from attendance.pay.models import PayRules
from attendance.schedules.models import Closure
from core.accounts.models import AuditEntry
from core.models import Site
from enrollment.people import groups, memberships
from enrollment.people.models import Group
from tests.attendance.conftest import add_shift, enter, local, sheet_of
from tests.attendance.pay.conftest import USUAL, rows_of, set_rules, work
from tests.groups import group_of, limited_account, limited_key

DAY = "2025-03-03"


def post_rules(api, group, **body):
    return api.post(f"/api/v1/groups/{group.pk}/pay-rules", {"from": "2025-01-01"} | body, "application/json")


def timesheet(api, first, last, *fields):
    rows = api.get("/api/v1/timesheet", {"from": first, "to": last}).json()["results"]
    return [tuple(row[f"{field}_minutes" if field else "minutes"] for field in fields) for row in rows]


def stay(api, person, began, ended):
    for direction, at in (("in", began), ("out", ended)):
        body = {"person": person.pk, "direction": direction, "at": at, "reason": "a test"}
        assert api.post("/api/v1/check-ins", body, "application/json").status_code == 201


def test_all_is_off_by_default(api, long_week):
    assert timesheet(api, DAY, DAY, "", "paid", "overtime", "night", "holiday") == [(630, 630, 0, 0, 0)]


def test_a_long_week_has_daily_overtime_and_then_weekly(api, team, long_week):
    assert post_rules(api, team, **USUAL).status_code == 201
    week = timesheet(api, DAY, "2025-03-09", "", "paid", "overtime")
    assert week == [(630, 600, 120)] * 5 + [(240, 240, 240)]
    assert timesheet(api, "2025-03-08", "2025-03-08", "paid", "overtime") == [(240, 240)]

    AttendanceSettings.change(week_starts=6)
    assert timesheet(api, "2025-03-08", "2025-03-08", "paid", "overtime") == [(240, 0)]


def test_a_night_in_kolkata_has_no_overtime(api, person, team):
    Site.change(time_zone="Asia/Kolkata")
    post_rules(api, team, **USUAL)
    stay(api, person, "2025-03-03T20:00+05:30", "2025-03-04T04:00+05:30")
    assert timesheet(api, DAY, "2025-03-04", "", "paid", "overtime") == [(480, 450, 0)]


@pytest.mark.parametrize(
    ("night", "began", "ended", "minutes"),
    [
        ("00:00-06:00", "03-03T01:00+01:00", "03-03T09:00+01:00", 300),
        ("22:00-06:00", "03-03T20:00+01:00", "03-04T04:00+01:00", 360),
        ("22:00-06:00", "03-03T05:00+01:00", "03-03T20:00+01:00", 60),
        ("22:00-06:00", "03-29T20:00+01:00", "03-30T08:00+02:00", 420),
        ("22:00-06:00", "10-25T20:00+02:00", "10-26T08:00+01:00", 540),
        ("22:00-06:00", "03-03T22:00+01:00", "03-04T06:00+01:00", 450),  # no more than is paid
    ],
)
def test_night_follows_the_sites_clock(api, person, team, night, began, ended, minutes):
    post_rules(api, team, **USUAL, night_start=night[:5], night_end=night[6:])
    stay(api, person, f"2025-{began}", f"2025-{ended}")
    assert timesheet(api, DAY, "2025-12-31", "night") == [(minutes,)]


@pytest.mark.parametrize(
    ("chosen", "stays", "paid"),
    [
        (USUAL, "08:00-14:00", 360),
        (USUAL, "08:00-12:00 12:20-16:20", 470),
        (USUAL, "08:00-12:00 12:45-16:45", 480),
        ({"round_to": 15}, "08:07-16:08", 495),
        ({"from_shift_start": True}, "06:00-07:00 07:20-12:30", 270),
        ({"from_shift_start": True}, "08:10-12:00 15:30-20:00", 470),
    ],
)
def test_breaks_rounding_and_early_arrival(person, team, chosen, stays, paid):
    add_shift(team, "Morning", "08:00", "12:00")
    add_shift(team, "Evening", "16:00", "20:00")
    set_rules(team, **chosen)
    work(person, DAY, *stays.split())
    assert sheet_of(person, DAY).figures.paid == paid
    assert sheet_of(person, DAY, group=Group.named("Other")).figures.paid == paid


def test_a_public_holiday_runs_from_midnight_to_midnight(operator, person, team):
    set_rules(team, public_holidays=True)
    Closure.objects.create(first=DAY, last=DAY)
    operator.post("/timesheets/closed-dates", {"first": "2025-03-04", "public_holiday": "on"})
    enter(person, "in 2025-03-03 22:00", "out 2025-03-04 06:00")
    assert sheet_of(person, DAY).figures == (480, 0, 0, 360)


def test_rules_are_dated_and_those_of_the_group_joined_last_apply(operator, person, team, long_week):
    set_rules(team, daily_overtime_after=480)
    set_rules(team, "2025-03-04", daily_overtime_after=540)
    nights = group_of("Nights", person, since=local("2025-03-05 12:00"))
    set_rules(nights, daily_overtime_after=600)
    group_of("Choir", person, since=local("2025-03-06"))
    assert "The rules of <bdi>Nights</bdi>" in operator.get(person.get_absolute_url()).text

    memberships.leave([(person.pk, nights.pk)], local("2025-03-07"))
    days = sheet_of(person, DAY, "2025-03-07").days.values()
    assert [day.figures.overtime for day in days] == [150, 90, 30, 30, 90]
    assert "The rules of <bdi>Team</bdi>" in operator.get(person.get_absolute_url()).text


def test_a_group_with_rules_is_archived_and_not_deleted(db):
    set_rules(group := Group.named("New"), **USUAL)
    groups.remove(group, "tests")
    assert Group.with_archived.get().archived_at


def test_the_page_takes_hours_and_replaces_rules_of_the_same_day(operator, team):
    path = f"/timesheets/pay-rules/{team.pk}"
    typed = {"first": DAY, "daily_overtime_after": "7.5", "night_start": "22:00", "night_end": "06:00"}
    for wrong in ({"night_end": ""}, {"night_end": "22:00"}, {"break_minutes": 30}, {"round_to": 7}):
        assert "error" in operator.post(path, typed | wrong).text
    assert not PayRules.objects.exists()
    operator.post(path, typed | {"round_to": 15})
    operator.post(path, typed)
    row = PayRules.objects.get()
    assert (row.daily_overtime_after, row.night_end, row.round_to) == (450, time(6), None)
    assert 'value="7.5"' in operator.get(path).text
    assert "Overtime begins after 7 h 30 min a day." in operator.get("/timesheets/pay-rules").text
    operator.post(path, {"delete": row.pk})
    assert not PayRules.objects.exists()
    assert AuditEntry.objects.filter(action="changed_pay_rules").count() == 3


def test_the_api_lists_rules_and_refuses_impossible_ones(api, team):
    for body in ({"night_start": "22:00"}, {"round_to": 7}):
        assert post_rules(api, team, **body).json()["code"] == "impossible_rules"
    assert post_rules(api, team, break_minutes=-1).status_code == 400
    saved = post_rules(api, team, **USUAL).json()
    assert saved.items() >= (USUAL | {"from": "2025-01-01", "night_start": None}).items()
    assert post_rules(api, team, **USUAL).json() == saved
    assert api.get(f"/api/v1/groups/{team.pk}/pay-rules").json()["results"] == [saved]


def test_a_limited_caller_sets_only_their_own_groups_rules(team):
    own = Group.named("Own")
    assert post_rules(limited_key(own), team, **USUAL).status_code == 404
    teacher = limited_account(own)
    assert teacher.post(f"/timesheets/pay-rules/{team.pk}", {"first": DAY}).status_code == 404
    teacher.post(f"/timesheets/pay-rules/{own.pk}", {"first": DAY})
    assert list(PayRules.objects.values_list("group", "first")) == [(own.pk, date.fromisoformat(DAY))]


def test_a_figure_opens_to_its_days_and_a_day_to_its_steps(operator, person, team, long_week):
    set_rules(team, **USUAL)
    week = {"from": DAY, "to": "2025-03-09"}
    assert f'person={person.pk}">14.00</a>' in operator.get("/timesheets", week).text
    saturday = f"/timesheets/day?person={person.pk}&date=2025-03-08"
    days = operator.get("/timesheets", week | {"person": person.pk})
    assert f'href="{saturday}">4.00</a>'.replace("&", "&amp;") in days.text
    page = operator.get(saturday)
    assert [step.minutes for step in page.context["records"][0]["steps"]] == [240, 0, 240, 0, 240, 240]
    assert "the week had 40 h before this day, which adds 4 h" in page.text

    [totals] = rows_of(operator.get("/timesheets/totals/export", week))
    assert (totals["Minutes"], totals["Paid minutes"], totals["Overtime minutes"]) == ("3390", "3240", "840")
