"""A person's e-mail address."""

from zipfile import ZipFile

import pytest
from django.test import Client

from core.accounts.permissions import Role
from core.api.models import ApiKey, Scope
from enrollment.people import changes
from enrollment.people.models import Person
from privacy.export import zip_of
from tests.core.api.calls import JSON, add_person, error_of

ADDRESS = "ann@example.org"


def test_the_form_stores_it_and_only_those_who_change_people_see_it(operator, logged_in):
    person = Person.objects.create(name="Ann Lee")
    edit = f"{person.get_absolute_url()}/edit"
    assert "valid email" in operator.post(edit, {"name": "Ann Lee", "email": "ann"}).text
    assert ADDRESS in operator.post(edit, {"name": "Ann Lee", "email": ADDRESS}, follow=True).text
    assert ADDRESS not in logged_in(Role.VIEWER).get(person.get_absolute_url()).text
    assert ADDRESS.encode() in ZipFile(zip_of(person)).read("person.json")


def test_only_a_key_that_may_change_it_reads_it(api):
    path = f"/api/v1/people/{add_person(api, email=ADDRESS).json()['id']}"
    secret = ApiKey.issue(name="reader", scopes=[Scope.READ_PEOPLE])[1]
    reader = Client(headers={"Authorization": f"Bearer {secret}"})
    for place in (path, "/api/v1/people"):
        assert ADDRESS in api.get(place).text
        assert "Grace Hopper" in reader.get(place).text
        assert ADDRESS not in reader.get(place).text
    assert error_of(api.patch(path, {"email": "ann"}, JSON)) == (400, "invalid")
    assert api.patch(path, {"name": "Ann"}, JSON).json()["email"] == ADDRESS
    assert api.patch(path, {"email": None}, JSON).json()["email"] == ""


@pytest.mark.parametrize("own", ["", "lee@example.org"])
def test_a_merge_keeps_it_or_names_it_as_lost(db, own):
    source, target = (Person.objects.create(name="Ann Lee", email=email) for email in (ADDRESS, own))
    assert (ADDRESS in " ".join(changes.lost_in_merge(source, target))) == bool(own)
    changes.merge(source, target, "test")
    assert Person.objects.get().email == (own or ADDRESS)
