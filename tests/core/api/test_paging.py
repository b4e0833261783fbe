import pytest
from django.utils import timezone

from attendance.models import CheckIn
from core.api.paging import MAX_LIMIT
from enrollment.people.models import Group, Membership, Person
from recognition.models import Recognition


@pytest.mark.parametrize("path", ["people", "check-ins", "history"])
def test_the_longest_page_may_be_about_as_many_people_and_groups(api, path):
    now, numbers = timezone.now(), range(MAX_LIMIT + 1)
    people = Person.objects.bulk_create(Person(name=f"Person {n}") for n in numbers)
    groups = Group.objects.bulk_create(Group(name=f"Group {n}") for n in numbers)
    rows = {
        "people": (Membership, lambda n: {"group": groups[n], "since": now}),
        "check-ins": (CheckIn, lambda n: {"direction": "in", "at": now}),
        "history": (Recognition, lambda n: {"threshold": 0.5}),
    }
    model, fields = rows[path]
    model.objects.bulk_create(model(person=people[n], **fields(n)) for n in numbers)
    reply = api.get(f"/api/v1/{path}", {"limit": MAX_LIMIT})
    assert reply.status_code == 200 and len(reply.json()["results"]) == MAX_LIMIT
