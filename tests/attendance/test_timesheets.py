from collections import Counter
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from attendance import check_ins
from attendance.models import AttendanceSettings, CheckIn
from attendance.reports.timesheets import Period
from tests.attendance.conftest import enter, sheet_of

# Each starts two days before its clocks change: by an hour, by half an hour, at midnight, by a whole day.
CHANGES = [
    ("Europe/Berlin", "2025-03-28"),
    ("Europe/Berlin", "2025-10-24"),
    ("America/Los_Angeles", "2025-10-31"),
    ("Australia/Lord_Howe", "2025-04-03"),
    ("America/Santiago", "2025-09-05"),
    ("America/Santiago", "2025-04-04"),
    ("America/Havana", "2025-10-31"),
    ("Pacific/Apia", "2011-12-28"),
    ("Asia/Kathmandu", "2025-01-01"),
]
SPAN = 4 * 24 * 3600
seconds = st.one_of(
    st.integers(0, SPAN),
    st.integers(0, SPAN // 7200).map(lambda steps: steps * 7200),
    st.integers(0, 12).map(lambda steps: SPAN // 2 - 7200 + steps * 1200),  # close enough to be repeats
)
entries = st.lists(
    st.tuples(seconds, st.sampled_from(["in", "out"]), st.sampled_from(["kept"] * 3 + ["voided", "moved"])),
    min_size=4,
    max_size=14,
    unique_by=lambda entry: entry[:2],
)


def reference(ins, outs, longest, zone):
    """Minutes by date, and the entries with no other half, straight from the manual's words."""
    total, paired, last = Counter(), set(), None
    for out in sorted(outs):
        since = [at for at in ins if at < out and not any(at < other < out for other in outs)]
        own = [at for at in since if out - at <= longest and max(since) - at <= 3600]
        began = min(own, default=out)
        continues = last and began - last[0] <= 2 * 3600
        last = out, last[1] if continues else datetime.fromtimestamp(began, zone).date()
        if own:
            total[last[1]] += out // 60 - began // 60
            paired |= {(out, "out"), *((at, "in") for at in own)}
    everything = {(at, "in") for at in ins} | {(at, "out") for at in outs}
    return +total, everything - paired


@settings(max_examples=70)
@given(entries, st.sampled_from(CHANGES), st.sampled_from([16, 4, 30]))
def test_any_entries_in_any_order_match_the_reference_for_every_range(person, entries, change, hours):
    zone, start = ZoneInfo(change[0]), datetime.fromisoformat(change[1]).replace(tzinfo=UTC)
    kept = {"in": [], "out": []}
    with transaction.atomic():
        for offset, direction, fate in entries:
            at = start + timedelta(seconds=offset)
            first_try = at + timedelta(hours=5, microseconds=1) if fate == "moved" else at
            entry = check_ins.add(person, direction, first_try, "", "tests")
            if fate == "moved":
                check_ins.correct(entry, direction, at, "", "tests")
            if fate == "voided":
                check_ins.void(entry, "", "tests")
            else:
                kept[direction].append(int(at.timestamp()))
        AttendanceSettings.change(longest_stay_hours=hours)
        minutes, unpaired = reference(kept["in"], kept["out"], hours * 3600, zone)

        days = [start.date() + timedelta(days=offset) for offset in range(-1, 6)]
        for first, last in [(days[0], days[-1]), (days[2], days[3]), *zip(days, days, strict=True)]:
            [sheet] = Period(first, last, zone).sheets([person])
            found = {when: day.minutes for when, day in sheet.days.items() if day.minutes}
            assert found == {day: length for day, length in minutes.items() if first <= day <= last}
        listed = CheckIn.objects.incomplete(timedelta(hours=hours))
        assert {(int(entry.at.timestamp()), entry.direction) for entry in listed} == unpaired
        transaction.set_rollback(True)


@pytest.mark.parametrize(
    ("entries", "minutes"),
    [
        (["in 2025-03-29 22:00", "out 2025-03-30 06:00"], {"03-29": 420}),
        (["out 2025-10-26 06:00", "in 2025-10-25 22:00"], {"10-25": 540}),
        (["in 2025-03-03 06:00", "out 2025-03-03 22:00"], {"03-03": 960}),
        (["in 2025-03-03 06:00", "out 2025-03-03 22:01"], {"03-03": 0}),
        (["in 2025-03-03 20:00", "in 2025-03-04 08:00", "out 2025-03-04 17:00"], {"03-03": 0, "03-04": 540}),
        (["in 2025-03-03 09:00", "in 2025-03-03 09:30", "out 2025-03-03 10:00"], {"03-03": 60}),
        (["in 2025-03-03 18:00", "in 2025-03-04 08:00", "out 2025-03-04 09:30"], {"03-03": 0, "03-04": 90}),
        (["in 2025-03-03 23:58", "in 2025-03-04 00:04", "out 2025-03-04 06:00"], {"03-03": 362}),
        (["in 2025-03-03 09:00", "in 2025-03-03 10:00", "out 2025-03-03 17:00"], {"03-03": 480}),
        (["in 2025-03-03 09:00", "in 2025-03-03 13:00", "out 2025-03-03 17:00"], {"03-03": 240}),
    ],
)
def test_worked_examples(person, entries, minutes):
    enter(person, *entries)
    days = sheet_of(person, "2025-01-01", "2025-12-31").days
    assert {f"{when:%m-%d}": day.minutes for when, day in days.items()} == minutes


def test_coming_again_shows_a_forgotten_check_out_at_once(person, clock):
    clock("2025-03-03 13:01")
    morning, _ = enter(person, "in 2025-03-03 09:00", "in 2025-03-03 13:00")
    assert sheet_of(person, "2025-03-03").counts["incomplete"] == 1
    assert list(CheckIn.objects.incomplete(timedelta(hours=16))) == [morning]
    enter(person, "out 2025-03-03 12:00")
    assert sheet_of(person, "2025-03-03").counts["incomplete"] == 0
    assert not CheckIn.objects.incomplete(timedelta(hours=16))


def test_an_open_stay_becomes_a_forgotten_check_out(person, clock):
    enter(person, "in 2025-03-03 09:00")
    for now, forgotten in (("2025-03-04 01:00", 0), ("2025-03-04 01:01", 1)):
        clock(now)
        sheet = sheet_of(person, "2025-03-03")
        assert (sheet.minutes, sheet.counts["incomplete"]) == (0, forgotten)
        assert CheckIn.objects.incomplete(timedelta(hours=16)).count() == forgotten
