import pytest

from attendance import check_ins
from attendance.models import AttendanceSettings, Device, Place
from enrollment.people.models import Person
from tests.attendance.conftest import add_shift, local


@pytest.fixture
def grace(clock):
    clock("2025-03-01 09:00")
    return Person.objects.create(name="Grace")


def stored(person, *passes, place=None):
    """Those of `"in 03 09:00"`, and so on, that make an entry. The days are in March 2025."""
    device = Device.objects.create(name="Door", place=place)

    def record(direction, at):
        return check_ins.record_at_camera(person, device, direction, local(f"2025-03-{at}"))

    return [each for each in passes if record(*each.split(" ", 1))]


def test_a_camera_only_checks_in_who_is_out_and_checks_out_who_is_in(grace):
    morning = ["out 03 08:59", "in 03 09:00", "out 03 09:01", "in 03 09:02", "in 03 13:00"]
    evening = ["in 03 16:59", "out 03 17:00", "in 03 17:01", "out 03 17:30", "in 04 09:00"]
    assert stored(grace, *morning, *evening) == ["in 03 09:00", "out 03 17:00", "in 04 09:00"]
    assert {(entry.how, entry.made_by) for entry in grace.check_ins.all()} == {("camera", "Door")}


def test_someone_who_left_unseen_is_checked_in_for_their_next_shift_or_at_another_place(grace):
    add_shift(grace, "Days", "09:00", "17:00")
    main, annex = (Place.objects.create(name=name) for name in ("Main", "Annex"))
    assert len(stored(grace, "in 03 20:00", "in 04 08:55", place=main)) == 2
    assert stored(grace, "in 04 08:57", place=annex)


def test_a_site_without_check_outs_gets_an_entry_for_each_arrival(grace):
    AttendanceSettings.change(people_check_out=False)
    assert stored(grace, "in 03 09:00", "in 03 09:02", "in 03 11:00") == ["in 03 09:00", "in 03 11:00"]
