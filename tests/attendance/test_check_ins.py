from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection

from attendance import check_ins, signals
from attendance.models import AttendanceSettings, CheckIn, Device
from core.web.errors import Refusal
from enrollment import erasure
from enrollment.people import changes
from enrollment.people.models import Person
from tests.attendance.conftest import enter, sheet_of, visit


@pytest.mark.parametrize(
    "visits",
    [
        [("03 09:00", "both", "in"), ("03 09:04", "both", None), ("03 09:05", "both", "out")],
        [("03 09:00", "both", "in"), ("04 08:00", "both", "in"), ("04 17:00", "both", "out")],
        [("03 22:00", "both", "in"), ("04 06:00", "both", "out"), ("04 06:01", "both", None)],
        [
            ("03 09:00", "in", "in"),
            ("03 09:01", "in", None),
            ("03 09:02", "out", "out"),
            ("03 09:03", "out", None),
        ],
        [("03 09:00", "in", "in"), ("03 12:00", "out", "out"), ("03 12:01", "in", "in")],
        [("03 09:00", "out", "out"), ("03 12:00", "in", "in"), ("03 13:00", "in", "in")],
    ],
)
def test_what_a_kiosk_records(person, clock, visits):
    for at, mode, expected in visits:
        clock(f"2025-03-{at}")
        check_in, repeated = visit(person, mode)
        assert (None if repeated else check_in.direction) == expected
    assert CheckIn.objects.count() == sum(bool(expected) for *_, expected in visits)


@pytest.mark.django_db(transaction=True)
def test_kiosks_at_the_same_moment_store_one_entry(person):
    AttendanceSettings.load()
    Device.objects.create(name="Door")
    together = Barrier(6)

    def at_once(_):
        try:
            together.wait()
            return visit(person).repeated
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(at_once, range(6))) == [False] + [True] * 5
    assert CheckIn.objects.count() == 1


def test_swap_and_undo_keep_the_original_and_tell_listeners(person):
    heard = []

    def listen(signal, **sent):
        [check_in] = sent.get("check_ins") or [sent["check_in"]]
        heard.append((signal is signals.stored, check_in.direction, bool(check_in.voided_at)))

    signals.stored.connect(listen)
    signals.voided.connect(listen)
    first = visit(person).check_in
    second = check_ins.swap(first)
    assert (second.at, second.how, second.replaces) == (first.at, "face", first)
    for change in (check_ins.swap, check_ins.undo):
        with pytest.raises(Refusal, match="already"):
            change(first)
    check_ins.undo(second)
    check_ins.undo(second)
    assert heard == [(True, "in", False), (False, "in", True), (True, "out", False), (False, "out", True)]
    assert not visit(person).repeated
    erasure.erase(person, "tests")
    assert not CheckIn.objects.exists()


def test_a_deactivated_person_cannot_check_in_but_keeps_their_hours(person):
    enter(person, "in 2025-03-03 09:00", "out 2025-03-03 10:00")
    changes.set_active(Person.objects.get(), False, "tests")
    with pytest.raises(Refusal, match="deactivated"):
        visit(person)
    assert sheet_of(person, "2025-03-03").minutes == 60


def test_merging_joins_the_halves_of_a_stay(person):
    double = Person.objects.create(name="Double")
    enter(person, "in 2025-03-03 09:00")
    enter(double, "out 2025-03-03 11:30")
    double.excuses.create(first="2025-03-04", last="2025-03-04")
    changes.merge(double, person, "tests")
    assert sheet_of(person, "2025-03-03").minutes == 150
    assert not CheckIn.objects.incomplete(timedelta(hours=16)).exists()
    assert person.excuses.count() == 1
