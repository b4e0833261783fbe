from datetime import UTC, datetime, timedelta
from itertools import pairwise

from django.db import transaction
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from enrollment.people import memberships
from enrollment.people.models import Group, Membership, Person
from tests.groups import group_of

START, DAY, JSON = datetime(2025, 3, 1, tzinfo=UTC), timedelta(days=1), "application/json"
steps = st.lists(st.tuples(st.booleans(), st.integers(0, 6)), max_size=5)


@settings(max_examples=30)
@given(steps, steps)
def test_joining_leaving_and_merging_give_the_right_days_with_no_overlap(db, own_steps, other_steps):
    with transaction.atomic():
        group, people, expected = group_of("Team"), [], set()
        for chosen in (own_steps, other_steps):
            people.append(person := Person.objects.create(name="Someone"))
            days = set()
            for joins, day in chosen:
                (memberships.join if joins else memberships.leave)([(person.pk, group.pk)], START + day * DAY)
                days = days | set(range(day, 8)) if joins else days - set(range(day, 8))
            expected |= days
        memberships.merge(*people)

        rows = people[1].memberships.order_by("since")
        assert {
            day for day in range(8) if rows.during(START + day * DAY, START + (day + 1) * DAY)
        } == expected
        assert all(earlier.until < later.since for earlier, later in pairwise(rows))
        transaction.set_rollback(True)


def test_people_are_moved_in_bulk_from_a_later_date(operator, monkeypatch):
    people = [Person.objects.create(name=name) for name in "ABC"]
    old, new, now = group_of("Old", *people), group_of("New"), timezone.now()
    asked = {"move": "", "people": [person.pk for person in people[:2]], "date": (now + 3 * DAY).date()}
    assert "required" in operator.post(f"/people/groups/{old.pk}", asked).text
    assert "Leaves" in operator.post(f"/people/groups/{old.pk}", asked | {"target": new.pk}, follow=True).text
    operator.post(f"/people/{people[0].pk}/edit", {"name": "Renamed", "groups": [old.pk]})

    assert [person.groups for person in people] == [[old]] * 3
    monkeypatch.setattr(timezone, "now", lambda: now + 4 * DAY)
    assert [person.groups for person in people] == [[new], [new], [old]]


def test_members_come_and_go_through_the_api(api):
    person, url = Person.objects.create(name="Ada"), f"/api/v1/groups/{group_of('Team').pk}/members"
    for since in ({}, {"since": "2020-01-01"}, {}):
        assert api.post(url, {"person": person.pk} | since, JSON).status_code == 201
    assert api.post(url, {"person": person.pk + 1}, JSON).status_code == 404
    assert [api.delete(f"{url}/{person.pk}").status_code for _ in range(2)] == [204, 204]

    [row] = api.get(url).json()["results"]
    assert (row["since"], bool(row["until"])) == ("2020-01-01T00:00:00Z", True)
    assert api.get(f"/api/v1/people/{person.pk}").json()["groups"] == []


def test_a_group_with_a_past_is_archived_and_frees_its_name(api, operator):
    group = group_of("Team", Person.objects.create(name="Ada"), since=START)
    assert api.delete(f"/api/v1/groups/{group.pk}").status_code == 204
    assert api.get(f"/api/v1/groups/{group.pk}").status_code == 404
    assert (Membership.objects.count(), Membership.objects.current().count()) == (1, 0)
    assert "Team (archived)" in operator.get("/timesheets/register").text

    namesake = api.post("/api/v1/groups", {"name": "Team"}, JSON).json()["id"]
    assert operator.post(f"/people/groups/{group.pk}", {"restore": ""}).status_code == 409
    api.delete(f"/api/v1/groups/{namesake}")
    operator.post(f"/people/groups/{group.pk}", {"restore": ""})
    assert list(Group.with_archived.all()) == list(Group.objects.all()) == [group]
