import pytest
from django.utils import timezone

from core.web.errors import Refusal
from enrollment.people.models import Person
from tests.groups import group_of


def test_nobody_is_found_in_an_empty_query(db):
    person = Person.objects.create(name="Ada")

    assert Person.objects.require(person.pk) == person
    with pytest.raises(Refusal, match="no longer exists"):
        Person.objects.none().require(person.pk)
    assert Person.objects.locked(10**30) is None


def test_every_question_keeps_to_the_people_that_it_is_asked_of(db):
    inside, outside = (
        Person.objects.create(name=name, enrolled_at=timezone.now()) for name in ("Ada", "Adam")
    )
    choir = Person.objects.in_group(group_of("Choir", inside))

    for found in (choir.search("ada"), choir.active(), choir.recognisable(), choir.with_status("enrolled")):
        assert list(found) == [inside]
    assert choir.recognisable_ids() == {inside.pk}
    assert choir.names([inside.pk, outside.pk]) == {inside.pk: "Ada"}
    assert (choir.locked(inside.pk), choir.locked(outside.pk)) == (inside, None)
    with pytest.raises(Refusal):
        choir.require(outside.pk)
