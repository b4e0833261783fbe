"""The rules against a slow count of every minute, in weeks in which the clocks change."""

from collections import Counter
from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from attendance.models import AttendanceSettings, CheckIn
from attendance.pay import closing, rules
from attendance.reports.timesheets import Period
from attendance.schedules.models import EVERY_DAY, Closure, Shift
from core.local_time import DAY, MINUTE, dates
from core.models import Site
from enrollment.people.models import Person
from tests.groups import group_of

CLOCK_CHANGES = [
    ("Europe/Berlin", date(2025, 3, 30)),
    ("Europe/Berlin", date(2025, 10, 26)),
    ("America/Santiago", date(2025, 9, 7)),  # midnight is skipped
    ("America/Havana", date(2025, 11, 2)),  # midnight comes twice
    ("Australia/Lord_Howe", date(2025, 4, 6)),  # by half an hour
    ("Asia/Kathmandu", date(2025, 6, 1)),  # never, but 5:45 ahead of UTC
]

clocks = st.builds(time, st.integers(0, 23), st.sampled_from([0, 30, 59]))
any_rules = st.fixed_dictionaries(
    {
        "break_after": st.integers(0, 500),
        "break_minutes": st.sampled_from([30, 90, None]),
        "daily_overtime_after": st.integers(0, 600) | st.none(),
        "weekly_overtime_after": st.integers(0, 1800) | st.none(),
        "night": st.lists(clocks, min_size=2, max_size=2, unique=True),
        "public_holidays": st.booleans(),
        "round_to": st.sampled_from([None, 5, 6, 15, 30]),
        "from_shift_start": st.booleans(),
    }
)
# Minutes away, and then minutes there.
absences = st.sampled_from([1, 10, 45]) | st.integers(121, 900)
any_stays = st.lists(st.tuples(absences, st.integers(1, 900)), min_size=6, max_size=14)


def minutes_between(began, ended):
    return [began + MINUTE * count for count in range((ended - began) // MINUTE)]


def rounded(at, step, zone):
    near = minutes_between(at - MINUTE * step, at + MINUTE * step)
    return min(
        reversed([one for one in near if one.astimezone(zone).minute % step == 0]),
        key=lambda one: abs(one - at),
    )


def slow_day(stays, shift, chosen, holidays, zone, week):
    """Walks through the day's minutes. `week` counts those that go towards the weekly limit."""
    worked, kept = [], []
    for stay in stays:
        began, ended = (rounded(at, chosen["round_to"] or 1, zone) for at in stay)
        too_early = chosen["from_shift_start"] and began < shift.end
        own = [at for at in minutes_between(began, ended) if not (too_early and at < shift.start)]
        worked += own
        kept += minutes_between(*stay) if own else []
    away = len(set(minutes_between(kept[0], kept[-1])) - set(kept)) if kept else 0
    unpaid = (chosen["break_minutes"] or 0) - away if len(worked) > chosen["break_after"] else 0
    paid = overtime = 0
    for _minute in worked[max(unpaid, 0) :]:
        paid += 1
        if chosen["daily_overtime_after"] is not None and paid > chosen["daily_overtime_after"]:
            overtime += 1
            continue
        week["minutes"] += 1
        overtime += (
            chosen["weekly_overtime_after"] is not None and week["minutes"] > chosen["weekly_overtime_after"]
        )
    shown, (start, end) = [at.astimezone(zone) for at in worked], chosen["night"]
    night = sum(start <= at.time() < end if start < end else not end <= at.time() < start for at in shown)
    holiday = sum(chosen["public_holidays"] and at.date() in holidays for at in shown)
    return paid, overtime, min(night, paid), min(holiday, paid)


def compare(where, versions, lengths, week_starts, shift_start, split):
    zone, change = ZoneInfo(where[0]), where[1]
    first, last, holiday, cut = change - 6 * DAY, change + 20 * DAY, change + DAY, change + split * DAY
    Site.change(time_zone=zone.key)
    AttendanceSettings.change(week_starts=week_starts)
    person = Person.objects.create(name="Someone")
    group = group_of("Team", person, since=datetime(2025, 1, 1, tzinfo=UTC))
    pattern = {"first": first, "cycle_start": first, "weekdays": EVERY_DAY}
    Shift.objects.create(group=group, start=shift_start, end=time((shift_start.hour + 8) % 24), **pattern)
    for since, chosen in zip((first, change), versions, strict=True):
        night = dict(zip(("night_start", "night_end"), chosen["night"], strict=True))
        rules.save(group, since, {name: chosen[name] for name in chosen if name != "night"} | night, "tests")
    Closure.objects.create(first=holiday, last=holiday, public_holiday=True)

    # The middle stay runs over the change of the clocks, or close to it.
    halfway = sum(map(sum, lengths[: len(lengths) // 3 + 1])) - lengths[len(lengths) // 3][1] // 2
    at, entries = datetime.combine(change, time(1), zone).astimezone(UTC) - halfway * MINUTE, []
    for pair in lengths:
        for direction, length in zip(("in", "out"), pair, strict=True):
            at += length * MINUTE
            entries.append(CheckIn(person=person, direction=direction, at=at))
    CheckIn.objects.bulk_create(entries)

    days = Period(first - DAY, last, zone).sheets([person])[0].days
    assert sum(day.minutes for day in days.values()) == sum(there for _away, there in lengths)
    expected, week = {}, Counter()
    for when in dates(first, last):
        week = Counter() if when.isoweekday() == week_starts else week
        if when in days and days[when].stays:
            chosen, stays = versions[when >= change], [stay[:2] for stay in days[when].stays]
            no_shift = when == holiday
            shift = None if no_shift else next(iter(days[when].marks))
            chosen = chosen | {"from_shift_start": False} if no_shift else chosen
            expected[when] = slow_day(stays, shift, chosen, {holiday}, zone, week)

    def figures(since):
        found = Period(since, last, zone).sheets([person])[0].days
        return {when: day.figures for when, day in found.items() if day.stays}

    from_cut = {when: own for when, own in expected.items() if when >= cut}
    assert (figures(first), figures(cut)) == (expected, from_cut)
    closing.close(first, cut - DAY, "tests")
    assert (figures(first), figures(cut)) == (expected, from_cut)


@pytest.mark.parametrize("examples", [20, pytest.param(150, marks=pytest.mark.long)])
def test_the_figures_are_those_of_a_count_of_every_minute(db, examples):
    @settings(max_examples=examples)
    @given(
        st.sampled_from(CLOCK_CHANGES),
        st.tuples(any_rules, any_rules),
        any_stays,
        st.integers(1, 7),
        clocks,
        st.integers(-2, 3),
    )
    def check(where, versions, lengths, week_starts, shift_start, split):
        with transaction.atomic():
            compare(where, versions, lengths, week_starts, shift_start, split)
            transaction.set_rollback(True)

    check()
