import pytest

from attendance.models import AttendanceSettings, Device, Place
from core.accounts.permissions import Role
from tests.attendance.conftest import add_shift, visit

TICKS = "/today/roll-call/ticks"


@pytest.fixture
def safe(logged_in, person, clock):
    """`safe(unsafe=age in milliseconds)` sends a tick, and says whether the person now counts as safe."""
    clock("2025-03-03 09:00")
    visit(person)
    clock("2025-03-03 10:00")
    warden = logged_in(Role.VIEWER)

    def send(**ticks):
        [line] = warden.post(TICKS, {word: f"{person.pk}:{age}" for word, age in ticks.items()}).json()[
            "people"
        ]
        return line["safe_for"] > 0

    return send


def test_the_later_word_wins_whichever_arrives_first(safe):
    assert [safe(), safe(safe=2000), safe(unsafe=9000), safe(unsafe=1000)] == [False, True, True, False]


def test_a_tick_ends_with_a_new_check_in_or_after_three_hours(safe, person, clock):
    assert safe(safe=0)
    clock("2025-03-03 10:10")
    visit(person, "in")
    assert not safe()
    assert safe(safe=0)
    clock("2025-03-03 13:11")
    assert not safe()


def test_people_are_listed_where_they_checked_in(operator, person, team):
    usual, other = (Place.objects.create(name=name) for name in ("North", "South"))
    add_shift(team, "Always", "00:00", "00:00", place=usual, days_on=1)
    visit(person, "in", device=Device.objects.create(name="Door", place=other))
    assert [line["place"] for line in operator.post(TICKS).json()["people"]] == [other.pk]
    assert [person.name in operator.get(f"/today?place={at.pk}").text for at in (usual, other)] == [
        False,
        True,
    ]


@pytest.mark.parametrize("tick", ["x", "1:2:3", "1:" + "9" * 30])
def test_an_odd_tick_is_refused(operator, tick):
    assert operator.post(TICKS, {"safe": tick}).status_code == 400


def test_without_check_outs_a_night_worker_is_in_until_the_shift_ends(operator, person, team, clock):
    AttendanceSettings.change(people_check_out=False)
    add_shift(team, "Nights", "22:00", "06:00")
    clock("2025-03-03 21:55")
    visit(person)
    for now, listed in (("05:59", 1), ("06:00", 0)):
        clock(f"2025-03-04 {now}")
        assert len(operator.post(TICKS).json()["people"]) == listed
