import io
import json
from datetime import date, time
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook

from attendance import check_ins
from attendance.models import AttendanceSettings, CheckIn
from attendance.my_hours import links
from attendance.pay import closing, late_entries
from attendance.pay.models import ClosedPeriod, ClosedSheet, PayRules
from attendance.reports.sheets import Detail
from attendance.reports.timesheets import Period
from attendance.schedules import set_marks
from attendance.schedules.models import Closure, Excuse, LeaveKind, Shift
from attendance.templatetags.attendance import recent_attendance
from core.accounts.models import AuditEntry
from core.accounts.permissions import Role
from core.models import Site
from core.tokens import new_token
from devices.kiosks import reviews
from devices.kiosks.models import Kiosk
from enrollment import erasure
from enrollment.people import changes, memberships
from enrollment.people.models import Group, Membership, Person
from privacy.export import zip_of
from privacy.tasks import enforce_retention
from tests.attendance.conftest import BERLIN, add_shift, enter, kind_named, local, sheet_of, visit
from tests.attendance.pay.conftest import USUAL, rows_of, set_rules, work
from tests.groups import group_of, limited_account

MARCH = {"from": "2025-03-01", "to": "2025-03-31"}
PERIOD, CLOSE, PAYROLL = (f"/timesheets/month-end/{name}" for name in ("period", "close", "export"))


def close(first="2025-03-01", last="2025-03-31"):
    return closing.close(date.fromisoformat(first), date.fromisoformat(last), "tests")


@pytest.fixture
def second(person, team, long_week):
    """With them, March has rules, two groups' shifts, leave, a set mark and an entry to correct."""
    second = Person.objects.create(name="Second Person", reference="2")
    group_of("Team", second, since=local("2025-01-01"))
    add_shift(team, "Day", "08:00", "16:00")
    add_shift(group_of("Club", second, since=local("2025-03-10")), "Club", "18:00", None, weekdays=[3])
    set_rules(team, **USUAL, night_start=time(18), night_end=time(6), round_to=5)
    work(second, "2025-03-03", "08:21-15:00")
    enter(second, "in 2025-03-04 08:00")
    sick = LeaveKind.objects.get_or_create(name="Sick")[0]
    Excuse.objects.create(person=second, kind=sick, first="2025-03-05", last="2025-03-06")
    Excuse.objects.create(person=person, kind=sick, first="2025-03-10", last="2025-03-10", part="first_half")
    [shift] = sheet_of(second, "2025-03-07").days[date(2025, 3, 7)].marks
    set_marks.save(second, shift, "present", "At a customer's", "tests")
    return second


def everything(client, api, *groups):
    """Every download, call and table of figures, for the month, a part of it, and each group."""
    found = {}
    for asked in (
        MARCH,
        {"from": "2025-03-04", "to": "2025-03-08"},
        *(MARCH | {"group": one} for one in groups),
    ):
        for path in (PAYROLL, *(f"/timesheets/{name}export" for name in ("", "totals/", "register/"))):
            found[path, *asked.values()] = rows_of(client.get(path, asked))
        for path in ("/api/v1/timesheet", "/api/v1/register"):
            found[path, *asked.values()] = api.get(path, asked).json()["results"]
    for path in ("/timesheets", "/timesheets/register", PERIOD):
        sheets = client.get(path, MARCH).context["sheets"]
        found[path] = [(one.person.name, one.minutes, one.figures, one.tally, one.counts) for one in sheets]
    return found


def test_closing_changes_no_figure_and_afterwards_nothing_does(operator, api, person, second, team):
    groups = [team.pk, Group.named("Club").pk]
    before = everything(operator, api, *groups)
    assert all(before.values())
    operator.post(CLOSE, MARCH)
    assert everything(operator, api, *groups) == before

    check_ins.void(person.check_ins.in_order().first(), "a mistake", "tests")
    work(second, "2025-03-20", "08:00-16:00")
    work(newcomer := Person.objects.create(name="A Newcomer"), "2025-03-20", "08:00-16:00")
    memberships.join([(newcomer.pk, team.pk)], local("2025-01-01"))
    Membership.objects.filter(person=second).delete()
    Excuse.objects.all().delete()
    Shift.objects.all().delete()
    PayRules.objects.all().delete()
    LeaveKind.objects.filter(name="Sick").update(name="Ill", paid=False)
    Closure.objects.create(first="2025-03-03", last="2025-03-04", public_holiday=True)
    person.name, person.reference = "Zed Renamed", "9"
    person.save()
    changes.merge(second, person, "tests")
    changes.set_active(person, False, "tests")
    Site.change(time_zone="Pacific/Auckland")
    AttendanceSettings.change(longest_stay_hours=2, people_check_out=False, week_starts=4)
    enforce_retention()
    assert everything(operator, api, *groups) == before

    own = operator.get("/timesheets", MARCH | {"person": person.pk}).text
    assert "Second Person" in own and "08:21" in own
    assert "08:20–15:00" in operator.get("/timesheets/day", {"person": person.pk, "date": "2025-03-03"}).text


def test_a_range_that_is_partly_closed_has_both_kinds_of_day(api, person, team):
    set_rules(team, weekly_overtime_after=600)
    work(person, "2025-03-31", "08:00-16:00")
    work(person, "2025-04-01", "08:00-16:00")
    close()
    work(person, "2025-03-31", "17:00-19:00")
    rows = api.get("/api/v1/timesheet", {"from": "2025-03-31", "to": "2025-04-01"}).json()["results"]
    assert [(row["minutes"], row["overtime_minutes"]) for row in rows] == [(480, 0), (480, 360)]
    assert sheet_of(person, "2025-04-01").figures.overtime == 360


def test_leave_is_paid_as_its_kind_was_when_closed_and_on_open_days_as_it_is_now(operator, person):
    Excuse.objects.create(person=person, kind=kind_named("Sick"), first="2025-03-31", last="2025-04-02")
    close()
    LeaveKind.objects.update(paid=False)
    for path in (PAYROLL, "/timesheets/totals/export"):
        [row] = rows_of(operator.get(path, {"from": "2025-03-31", "to": "2025-04-02"}))
        assert (row["Days of paid leave"], row["Days of unpaid leave"]) == ("1.00", "2.00")


def test_closed_time_does_not_count_again_on_an_open_day(person):
    arrival, departure = enter(person, "in 2025-03-31 22:00", "out 2025-04-01 06:00")
    close()
    check_ins.correct(arrival, "in", local("2025-04-01 00:30"), "came later", "tests")
    check_ins.correct(departure, "out", local("2025-04-01 07:00"), "left later", "tests")
    days = sheet_of(person, "2025-03-31", "2025-04-01").days
    assert [day.minutes for day in days.values()] == [480, 60]


def test_late_entries_are_kept_and_listed_and_count_after_reopening(administrator, operator, person):
    work(person, "2025-03-03", "08:00-16:00")
    enter(person, "in 2025-03-31 22:00")
    closed = close()
    queued = {"offline": True, "at": local("2025-04-01 06:00"), "direction": "out", "key": "1"}
    night_ends = visit(person, **queued).check_in
    work(person, "2025-04-01", "12:00-15:00")
    added = enter(person, "in 2025-03-10 08:00", "out 2025-03-10 09:00")
    check_ins.void(voided := CheckIn.objects.in_order().first(), "a mistake", "tests")

    close("2025-04-02", "2025-04-08")
    late, reopen = closed.late_entries_url, f"/timesheets/month-end/{closed.pk}/reopen"
    assert operator.get(late).context["page"].rows == [night_ends, *reversed(added), voided]
    assert "4 entries were added or voided since" in operator.get(PERIOD, MARCH).text
    assert "/timesheets/month-end/late" in administrator.get("/attention").text
    for path in ("/timesheets/entries/add", f"/timesheets/entries/change?entry={added[0].pk}"):
        assert "does not count until an administrator reopens it" in operator.get(path).text
    assert operator.post(reopen).status_code == 403
    assert rows_of(operator.get(PAYROLL, MARCH))[0]["Minutes"] == "480"

    [change] = administrator.get(reopen).context["changes"]
    assert (change.closed.minutes, change.reopened.minutes) == (480, 540)
    administrator.post(reopen)
    assert rows_of(operator.get(PAYROLL, MARCH))[0]["Minutes"] == "540"
    audited = AuditEntry.objects.get(action="reopened_period")
    assert (audited.actor, audited.detail) == ("administrator", "2025-03-01 to 2025-03-31")
    assert not late_entries.of(close()).exists()


def test_an_entry_that_arrives_while_the_figures_are_worked_out_counts(person, monkeypatch):
    enter(person, "in 2025-03-03 08:00")
    lock = closing.lock_people
    monkeypatch.setattr(
        closing, "lock_people", lambda ids: enter(person, "out 2025-03-03 09:00") and lock(ids)
    )
    assert not late_entries.of(close()).exists()
    assert sheet_of(person, "2025-03-03").minutes == 60


def test_the_period_shows_what_is_still_open(operator, clock, person, second):
    enter(person, "in 2025-03-31 22:00")
    kiosk = Kiosk.issue(name="Door", paired=True, last_seen_at=local("2025-03-30"))[0]
    for at in ("2025-03-12", "2025-02-12"):
        reviews.refused(kiosk, person, local(at), ["looks_fake"], b"")
    sick = kind_named("Sick")
    for first, last in (("02-27", "03-01"), ("04-01", "04-01")):
        person.requests.create(kind=sick, first=f"2025-{first}", last=f"2025-{last}")
    person.requests.create(kind=sick, first="2025-03-20", last="2025-03-20", state="declined")
    person.requests.create(left=local("2025-04-01 04:00"), first="2025-04-01", last="2025-04-01")
    clock("2025-04-01 05:00")
    teacher = limited_account(Group.named("Club"))
    assert "request" not in str(teacher.get(PERIOD, MARCH).context["matters"])
    assert [matter.text for matter in operator.get(PERIOD, MARCH).context["matters"]] == [
        "1 day has entries to correct.",
        "1 person has not checked out yet.",
        "2 requests wait for an answer.",
        "1 doubt waits for review.",
        "1 kiosk fell silent in this period, and may hold visits that it has not sent.",
    ]


def test_only_past_dates_are_closed_and_only_once(operator, api, clock, person):
    clock("2025-04-16 09:00")
    for first, last, status in (
        ("03-01", "03-15", 302),
        ("03-01", "03-15", 302),
        ("03-15", "03-31", 409),
        ("04-01", "04-16", 409),
        ("04-10", "04-01", 400),
    ):
        assert operator.post(CLOSE, {"from": f"2025-{first}", "to": f"2025-{last}"}).status_code == status
    assert AuditEntry.objects.filter(action="closed_period").count() == 1
    [listed] = api.get("/api/v1/closed-periods").json()["results"]
    assert (listed["from"], listed["to"], listed["closed_by"]) == ("2025-03-01", "2025-03-15", "operator")
    rows = operator.get("/timesheets/month-end").context["page"].rows
    assert [(first.day, last.day, bool(closed)) for first, last, closed in rows[:4]] == [
        *((1, 30, False), (16, 31, False), (1, 15, True), (1, 28, False))
    ]


def test_a_limited_account_sees_its_own_people_and_cannot_close(logged_in, person, second):
    teacher = limited_account(Group.named("Club"))
    for client in (teacher, logged_in(Role.VIEWER)):
        assert client.post(CLOSE, MARCH).status_code == 403
    closed = close()
    work(person, "2025-03-20", "08:00-16:00")
    assert [row["Name"] for row in rows_of(teacher.get(PAYROLL, MARCH))] == ["Second Person"]
    page = teacher.get(PERIOD, MARCH)
    assert page.context["late"] == 0 and person.name not in page.text
    assert not teacher.get(closed.late_entries_url).context["page"].rows


def test_erasure_removes_a_person_and_whoever_was_merged_into_them(operator, person, second):
    work(Person.objects.create(name="Third Person"), "2025-03-03", "08:00-16:00")
    close()
    third = rows_of(operator.get(PAYROLL, MARCH))[2]
    changes.merge(second, person, "tests")
    with ZipFile(zip_of(person)) as archive:
        assert len(json.loads(archive.read("closed-sheet.json"))) == 2
    erasure.erase(person, "tests")
    [left] = rows_of(operator.get(PAYROLL, MARCH))
    assert left.items() <= third.items()
    assert ClosedSheet.objects.get().name == "Third Person"


def test_leave_in_a_closed_period_follows_a_merge(operator, clock, person, second):
    clock("2025-04-16 09:00")
    close()
    gone = second.pk
    changes.merge(second, person, "tests")
    [(_sick, taken, _to_come)] = operator.get(f"/people/{person.pk}/excused-days").context["year"]
    assert taken.days == 2.5
    assert f"/people/{gone}" not in operator.get("/leave").text


def test_the_payroll_export_has_a_row_for_each_person_in_either_format(operator, person, second):
    close()
    first, other = rows_of(operator.get(PAYROLL, MARCH | {"separator": ";", "decimal": ","}), ";")
    assert (first["Hours"], first["Paid hours"], first["Overtime hours"]) == ("56,50", "54,00", "14,00")
    assert (first["Night minutes"], first["Days of leave: Sick"]) == ("150", "0,50")
    assert (other["Days of paid leave"], other["Hours of paid leave"]) == ("2,00", "16,00")
    assert rows_of(operator.get(PAYROLL, MARCH | {"separator": "tab"}), "\t")[0]["Hours"] == "56.50"
    assert operator.get(PAYROLL, MARCH | {"separator": "|"}).status_code == 400

    book = load_workbook(io.BytesIO(b"".join(operator.get(PAYROLL, MARCH | {"format": "xlsx"}))))
    header, *rows = book.active.values
    assert list(header) == list(first) and len(rows) == 2
    assert (rows[0][1], rows[0][header.index("Hours")]) == ("007", 56.5)


def test_a_closed_periods_workbook_does_not_say_when_it_was_downloaded(operator, person):
    close()
    one, other = (b"".join(operator.get(PAYROLL, MARCH | {"format": "xlsx"})) for _download in range(2))
    assert one == other
    assert load_workbook(io.BytesIO(one)).properties.modified.year == 2000
    assert {member.date_time[0] for member in ZipFile(io.BytesIO(one)).infolist()} == {1980}


def test_a_persons_own_pages_count_the_closed_days_of_a_record_merged_into_them(
    operator, clock, person, second
):
    clock("2025-04-01 09:00")
    work(second, "2025-03-20", "08:00-16:00")
    close()
    apart = [sheet_of(one, *MARCH.values()) for one in (person, second)]
    changes.merge(second, person, "tests")
    links.replace(person, token := new_token(), "tests")
    page = operator.get(links.path(token), {"month": "2025-03"}).context
    sheet = page["sheet"]
    assert sheet.minutes == sum(one.minutes for one in apart) == sum(one.day.minutes for one in page["past"])
    assert sheet.figures.paid == sum(one.figures.paid for one in apart)
    assert sheet.days[date(2025, 3, 20)].status == "present"
    assert recent_attendance(person)["sheet"].minutes == sheet.minutes


def test_what_a_closed_period_has_stored_stays_readable(person):
    """Upgrades must go on reading this."""
    stay, sick = ["2025-03-03T07:10:00Z", "2025-03-03T11:00:00Z", False], [2, "Sick", True]
    day = {
        "stays": [stay],
        "minutes": 230,
        "marks": [[7, {"status": "late", "late": 10}]],
        "leave": [[sick, "1/2", "PT14400S"]],
        "rules": 0,
        "pay": [[[29016430, 29016660]], 0, 0, 0, 30, 200, 20, 60, 5, 1, 2],
    }
    rules = {"group": "Team", "first": "2025-01-01", "break_minutes": 30}
    days = {
        "shifts": {"7": ["Day", 1, "08:00:00", "16:00:00", 5]},
        "rules": [rules],
        "days": {"2025-03-03": day},
    }
    close()
    ClosedSheet.objects.update(days=days)
    sheet = sheet_of(person, "2025-03-03")
    assert (sheet.minutes, sheet.figures, sheet.tally.late) == (230, (200, 25, 1, 2), 1)
    assert [(kind.name, taken.minutes) for kind, taken in sheet.leave.items()] == [("Sick", 240)]
    assert ClosedPeriod.objects.get().time_zone == "Europe/Berlin"


@pytest.mark.parametrize("closed_until", [None, "2025-03-05", "2025-03-31"])
def test_a_report_that_needs_less_detail_gets_the_same_figures(person, second, closed_until):
    if closed_until:
        close(last=closed_until)
    period = Period(date(2025, 3, 4), date(2025, 3, 31), BERLIN)
    figures = {
        Detail.DAYS_OF_LEAVE: lambda day: {kind: taken.exact_days for kind, taken in day.leave.items()},
        Detail.STAYS: lambda day: day.stays and (day.stays, day.minutes, day.incomplete, day.still_in),
        Detail.MARKS: lambda day: ([mark[:3] for mark in day.marks.values()], day.leave),
    }
    for detail, of in figures.items():
        some, whole = (
            {(one.person, when): of(day) for one in sheets for when, day in one.days.items() if of(day)}
            for sheets in (period.sheets([person, second], detail), period.sheets([person, second]))
        )
        assert some and some == whole
