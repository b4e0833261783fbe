"""What holds for any entries, shifts and zone, across clock changes."""

import csv
from collections import Counter
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, time, timedelta
from unittest.mock import patch
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from attendance import check_ins
from attendance.models import CheckIn
from attendance.reports import misfits
from attendance.reports.timesheets import Period
from attendance.schedules import changes
from attendance.schedules.models import EVERY_DAY, Shift
from attendance.stays import stays
from core.local_time import DAY, dates
from core.models import Site
from core.web.errors import Refusal
from enrollment.people import groups, memberships
from enrollment.people.models import Person
from tests.attendance.test_timesheets import CHANGES
from tests.groups import group_of

LONGEST = timedelta(hours=16)
clocks = st.integers(0, 47).map(lambda halves: time(halves // 2, halves % 2 * 30))
times = st.one_of(
    st.tuples(clocks, clocks), st.tuples(clocks, clocks), st.tuples(st.none() | clocks, st.none())
)
patterns = st.one_of(
    st.just({"weekdays": EVERY_DAY}),
    st.fixed_dictionaries({"weekdays": st.lists(st.integers(1, 7), min_size=1, max_size=7)}),
    st.fixed_dictionaries({"days_on": st.integers(1, 3), "days_off": st.integers(0, 2)}),
)
shifts = st.builds(
    lambda pair, pattern, grace: {"start": pair[0], "end": pair[1], "grace_minutes": grace, **pattern},
    times,
    patterns,
    st.sampled_from([0, 5, 90]),
)
# Each entry follows the last after a break, a stay or a night. Most go the other way.
steps = st.tuples(
    st.integers(1, 7300) | st.integers(4 * 3600, 17 * 3600), st.sampled_from([True] * 5 + [False])
)
sites = st.tuples(
    st.sampled_from(CHANGES), st.lists(shifts, max_size=4), st.lists(steps, min_size=4, max_size=16)
)


class Example:
    def __init__(self, change, shifts, steps):
        self.zone, at = ZoneInfo(change[0]), datetime.fromisoformat(change[1]).replace(tzinfo=UTC)
        Site.change(time_zone=change[0])
        self.start, self.entries, direction = at, [], "out"
        self.group = group_of("Team")
        for fields in shifts:
            changes.add(Shift(name="Any", group=self.group, first=at.date() - 3 * DAY, **fields), "tests")
        for seconds, turns in steps:
            at += timedelta(seconds=seconds)
            direction = {"in": "out", "out": "in"}[direction] if turns else direction
            self.entries.append((direction, at))
        self.first, self.last = self.start.date() - 2 * DAY, at.date() + 2 * DAY
        self.person = self.member(self.entries)

    def member(self, entries):
        person = Person.objects.create(name="Someone")
        group_of("Team", person, since=self.start - 9 * DAY)
        for direction, at in entries:
            check_ins.add(person, direction, at, "", "tests")
        return person

    def days(self, first=None, last=None, person=None):
        [sheet] = Period(first or self.first, last or self.last, self.zone).sheets([person or self.person])
        return {
            when: (
                day.minutes,
                day.stays,
                day.incomplete,
                {one.shift.pk: mark for one, mark in day.marks.items()},
            )
            for when, day in sheet.days.items()
        }


@contextmanager
def built(drawn):
    with transaction.atomic():
        yield Example(*drawn)
        transaction.set_rollback(True)


@settings(max_examples=20)
@given(sites)
def test_every_worked_minute_is_on_exactly_one_workday_whatever_the_range(db, drawn):
    with built(drawn) as site:
        whole, one_by_one = site.days(), {}
        for day in dates(site.first, site.last):
            one_by_one |= site.days(day, day)
        assert one_by_one == whole
        worked = list(stays([(at, direction) for direction, at in site.entries], LONGEST))
        assert Counter(stay for _, own, *_ in whole.values() for stay in own) == Counter(worked)
        whole_minutes = [
            (ended.replace(second=0) - began.replace(second=0)).total_seconds() / 60
            for began, ended, _ in worked
            if began and ended
        ]
        assert sum(minutes for minutes, *_ in whole.values()) == sum(whole_minutes)


def test_a_workday_that_goes_on_for_a_week_is_still_counted_once(db):
    with built((CHANGES[0], [], [(3600, True), (9 * 3600, True)] * 17)) as site:
        by_day = [site.days(day, day) for day in dates(site.first, site.last)]
        assert [minutes for days in by_day for minutes, *_ in days.values()] == [17 * 540]


@settings(max_examples=12)
@given(sites, st.randoms(use_true_random=False))
def test_the_order_of_entry_does_not_matter(db, drawn, random):
    with built(drawn) as site:
        other = site.member(random.sample(site.entries, len(site.entries)))
        assert site.days(person=other) == site.days()
        listed, _ = misfits.latest(CheckIn.objects.all(), LONGEST, site.zone)
        own, others = ([stay[2:] for stay in listed if stay.person == who] for who in (site.person, other))
        assert own == others


@settings(max_examples=12)
@given(sites)
def test_pages_exports_and_the_api_agree(api, operator, drawn):
    with built(drawn) as site:
        query = f"from={site.first}&to={site.last}&person={site.person.pk}"

        def export(path):
            lines = operator.get(f"/timesheets/{path}?{query}").getvalue().decode("utf-8-sig").splitlines()
            return list(csv.DictReader(lines))

        days, marks = (
            api.get(f"/api/v1/{call}?{query}").json()["results"] for call in ("timesheet", "register")
        )
        [sheet] = operator.get(f"/timesheets?{query}").context["sheets"]
        on_page = [
            (str(when), day.minutes, day.minutes_late) for when, day in sheet.days.items() if day.first_in
        ]
        exported = [
            (day["Date"], int(day["Minutes"]), int(day["Minutes late"] or 0))
            for day in export("export")
            if day["First in"]
        ]
        assert [(day["date"], day["minutes"], day["minutes_late"]) for day in days] == on_page == exported
        [totals], register = (
            export("totals/export"),
            operator.get(f"/timesheets/register?{query}").context["rows"],
        )
        assert int(totals["Minutes"]) == sum(day["minutes"] for day in days)
        for status in ("late", "absent"):
            count = sum(mark["status"] == status for mark in marks)
            assert int(totals[f"Shifts {status}"]) == register.count(f'"mark {status}"') == count
        listed = operator.get(f"/timesheets/to-correct?person={site.person.pk}").context
        assert bool(listed["page"].rows or listed["misfits"]) == (int(totals["Days to correct"]) > 0)


edits = st.sampled_from(["edit", "end", "cancel", "move", "swap", "leave", "archive", "join"])


@settings(max_examples=20)
@given(
    sites, st.lists(st.tuples(edits, shifts, st.integers(-3, 2), st.integers(-3, 2)), min_size=1, max_size=4)
)
def test_no_later_edit_changes_an_earlier_mark(db, drawn, edits):
    with built(drawn) as site, patch.object(timezone, "now", lambda: site.entries[-1][1]):
        now, other = timezone.now(), Person.objects.create(name="Other")
        today, elsewhere = now.astimezone(site.zone).date(), group_of("Elsewhere")
        changes.add(Shift(name="Other", group=elsewhere, first=site.first, **edits[0][1]), "tests")

        def earlier_marks():
            [sheet] = Period(site.first, site.last, site.zone).sheets([site.person])
            found = (pair for day in sheet.days.values() for pair in day.marks.items())
            return {
                (one.shift.pk, one.date): mark for one, mark in found if max(one.end, one.late_from) < now
            }

        before = earlier_marks()
        for edit, fields, offset, to in edits:
            shift, day, to = Shift.objects.order_by("pk").first(), today + offset * DAY, today + to * DAY
            change, *arguments = {
                "edit": (changes.edit, shift, fields, day, "tests"),
                "end": (changes.end, shift, day, "tests"),
                "cancel": (changes.cancel, shift, day, "tests"),
                "move": (changes.move, shift, day, to, fields["start"], fields["end"], "tests"),
                "swap": (changes.swap, shift, day, site.person, other, to, "tests"),
                "leave": (memberships.set_groups, site.person, []),
                "join": (memberships.set_groups, site.person, [elsewhere.pk]),
                "archive": (groups.remove, site.group, "tests"),
            }[edit]
            with suppress(Refusal):
                change(*arguments)
            assert earlier_marks() == before
