import pytest

from attendance import check_ins
from attendance.models import AttendanceSettings, CheckIn, Device, Place
from core.web.errors import Refusal
from enrollment.people import changes
from tests.attendance.conftest import add_shift, local, visit


def directions(person, clock, *times, device=None):
    found = []
    for at in times:
        clock(f"2025-03-{at}")
        found.append(visit(person, device=device).check_in.direction)
    return " ".join(found)


@pytest.mark.parametrize(
    ("shifts", "times", "expected"),
    [
        (["09:00-17:00"], ["03 17:00", "04 08:50", "04 17:00"], "out in out"),
        (["09:00-17:00"], ["03 19:30", "04 08:50"], "in in"),
        (["09:00-17:00"], ["03 06:00", "03 08:00", "03 13:00", "03 16:50", "03 17:10"], "in out in out in"),
        (["09:00-"], ["03 17:00", "04 08:50"], "in in"),
        (["22:00-06:00"], ["04 06:05", "04 21:50", "05 06:00"], "out in out"),
        (["22:00-06:00", "07:00-08:00"], ["03 21:55", "04 06:00"], "in out"),
        (["09:00-10:00", "10:00-11:00"], ["03 09:55", "03 11:00"], "in out"),
        (["07:00-08:00", "14:00-15:00"], ["03 06:55", "03 13:30"], "in out"),
    ],
)
def test_the_guess_follows_the_shift(person, team, clock, shifts, times, expected):
    for shift in shifts:
        start, end = shift.split("-")
        add_shift(team, shift, start, end or None)
    assert directions(person, clock, *times) == expected


def test_without_check_outs_a_kiosk_records_only_arrivals(person, clock):
    AttendanceSettings.change(people_check_out=False)
    assert directions(person, clock, "03 09:00", "03 11:00", "03 11:02", "03 14:00") == "in in in in"
    assert CheckIn.objects.count() == 3


def test_another_buildings_kiosk_is_an_arrival_there_and_a_correction_keeps_the_place(person, clock):
    north, south = (Device.objects.create(name=name, place=Place.objects.create(name=name)) for name in "NS")
    assert directions(person, clock, "03 09:00", device=north) == "in"
    assert directions(person, clock, "03 09:03", "03 12:00", device=south) == "in out"
    corrected = check_ins.correct(CheckIn.objects.in_order().last(), "out", local("2025-03-03 11:00"), "", "")
    assert (corrected.device, corrected.place) == (south, south.place)


def test_a_queued_visit_is_stored_once_at_its_time(person, clock):
    clock("2025-03-03 17:00")
    visit(person, direction="out")
    changes.set_active(person, False, "tests")
    queued = {"at": local("2025-03-03 16:58"), "direction": "in", "key": "one"}

    first, again = visit(person, **queued), visit(person, **queued)

    assert (first.repeated, again.repeated, again.check_in) == (False, True, first.check_in)
    assert (first.check_in.at, first.check_in.direction) == (queued["at"], "in")
    assert first.check_in.created_at > queued["at"]
    check_ins.undo(first.check_in)
    assert visit(person, **queued).repeated
    with pytest.raises(Refusal, match="deactivated"):
        visit(person, at=local("2025-03-03 17:01"), key="two")
