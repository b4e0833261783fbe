"""Whoever `visible_to` leaves out is not there."""

from django.urls import reverse

from enrollment.people.models import Person, PersonQuerySet
from tests.doors.conftest import routes
from tests.doors.table import TABLE, Call
from tests.doors.test_access import call, doors


def test_nobody_is_visible_without_an_account_or_a_key(world):
    assert Person.objects.exists()
    assert not Person.objects.visible_to(None).exists()


def test_no_page_or_call_finds_a_person_another_way(world, monkeypatch):
    monkeypatch.setattr(PersonQuerySet, "visible_to", lambda people, caller: people.none())
    for route in routes():
        door = TABLE[route.name]
        if "<int:pk>" in str(route.pattern) and door.of in ("person", "capture"):
            client = world.client("key" if isinstance(door, Call) else "administrator")
            statuses = {call(world, client, method, world.path(route)).status_code for method in doors(route)}
            assert statuses <= {400, 404, 405}, route.name
    assert world.client("key").get(reverse("api-people")).json()["results"] == []
    for name in ("people", "today", "timesheet", "register", "group-invitations", "expiring-faces", "audit"):
        page = world.client("administrator").get(reverse(name))
        assert f'"{world.rows["person"].get_absolute_url()}"' not in page.text, name
