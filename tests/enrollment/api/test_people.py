from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from django.db import connection
from django.test import Client

from core.jobs.runner import run_pending
from enrollment.models import Invitation
from enrollment.people.models import Group, Person
from tests.core.api.calls import JSON, add_person, error_of, listed, send_image
from tests.faces import HOPPER


def test_a_person_is_added_read_and_erased(api):
    reply = add_person(api, reference="007")
    assert reply.status_code == 201
    path = f"/api/v1/people/{reply.json()['id']}"
    expected = {"name": "Grace Hopper", "reference": "007", "status": "not_enrolled", "captures": []}
    assert api.get(path).json().items() >= expected.items()
    assert Person.objects.get().consents.get().wording == "on paper"
    assert api.delete(path).status_code == 204
    assert error_of(api.get(path)) == error_of(api.delete(path)) == (404, "not_found")
    assert api.get("/api/v1/people").json().items() >= {"next": None, "results": []}.items()


@pytest.mark.parametrize(
    "fault",
    [
        {"consent": " "},
        {"consent": True},
        {"name": ""},
        {"name": "a\0"},
        {"name": "a" * 201},
        {"groups": ["1"]},
    ],
)
def test_a_faulty_field_is_named_and_nothing_is_stored(api, fault):
    reply = add_person(api, **fault)
    assert error_of(reply) == (400, "invalid")
    assert reply.json()["detail"].startswith(*fault)
    assert not Person.objects.exists()


def test_a_reference_is_unique_but_may_be_left_out(api):
    add_person(api, reference="7")
    others = [
        add_person(api, **fields).json()["id"] for fields in ({}, {"reference": ""}, {"reference": None})
    ]
    assert error_of(add_person(api, reference="7")) == (409, "duplicate_reference")
    reply = api.patch(f"/api/v1/people/{others[0]}", {"reference": "7", "active": False}, JSON)
    assert error_of(reply) == (409, "duplicate_reference")
    assert Person.objects.active().count() == 4


@pytest.mark.django_db(transaction=True)
def test_of_several_requests_for_one_reference_one_succeeds(api):
    def add(_):
        try:
            return add_person(Client(**api.defaults), reference="7").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(add, range(6))) == [201, *[409] * 5]


def test_changes_show_in_the_filters(api):
    group = Group.objects.create(name="Navy").pk
    hopper, collins = (add_person(api, name).json()["id"] for name in ("Grace Hopper", "Eileen Collins"))
    api.patch(f"/api/v1/people/{hopper}", {"name": "Grâce Murray", "reference": "1", "groups": [group]}, JSON)
    api.patch(f"/api/v1/people/{collins}", {"active": False}, JSON)
    for filters in ({"q": "murray grace"}, {"reference": "1"}, {"group": group}, {"status": "not_enrolled"}):
        assert listed(api, "people", **filters) == [hopper]
    assert listed(api, "people", status="deactivated") == [collins]
    assert error_of(add_person(api, groups=[group + 1])) == (404, "not_found")


def test_paging_misses_nobody_when_someone_is_erased_between_pages(api, django_assert_max_num_queries):
    ids = [person.pk for person in Person.objects.bulk_create(Person(name=str(n)) for n in range(30))]
    with django_assert_max_num_queries(4):
        first = api.get("/api/v1/people", {"limit": 20}).json()
    api.delete(f"/api/v1/people/{ids[0]}")
    assert [row["id"] for row in first["results"] + api.get(first["next"]).json()["results"]] == ids


def test_consent_can_be_withdrawn_and_given_again(api, enroll):
    path = f"people/{enroll('Grace Hopper', HOPPER).pk}"
    assert api.delete(f"/api/v1/{path}/consent").status_code == 204
    assert api.get(f"/api/v1/{path}").json().items() >= {"has_consented": False, "captures": []}.items()
    assert error_of(send_image(api, f"{path}/captures", HOPPER)) == (409, "no_consent")

    assert api.post(f"/api/v1/{path}/consent", {"consent": "again"}, JSON).status_code == 201
    assert send_image(api, f"{path}/captures", HOPPER).status_code == 202
    run_pending()
    assert api.get(f"/api/v1/{path}").json()["status"] == "enrolled"


def test_only_the_latest_link_works_until_it_is_revoked(api):
    path = f"/api/v1/people/{add_person(api).json()['id']}"
    old, new = (urlsplit(api.post(f"{path}/invitations").json()["url"]).path for _ in range(2))
    assert Client().get(old).status_code >= 400
    assert Client().get(new).status_code == 200
    assert api.delete(f"{path}/invitations").status_code == 204
    assert not Invitation.objects.exists()
    api.patch(path, {"active": False}, JSON)
    assert error_of(api.post(f"{path}/invitations")) == (409, "deactivated")


@pytest.mark.parametrize("pk", [12345, 10**30])
def test_someone_who_does_not_exist_is_not_found(api, pk):
    assert api.patch(f"/api/v1/people/{pk}", {}, "application/json").status_code == 404
    assert api.post(f"/api/v1/people/{pk}/invitations").status_code == 404
