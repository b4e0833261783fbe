import pytest
from django.test import Client

from attendance.models import CheckIn
from core.api.models import ApiKey, Scope
from enrollment.people.models import Person
from tests.attendance.conftest import enter
from tests.core.api.calls import error_of
from tests.groups import group_of

MARCH = "from=2025-03-01&to=2025-03-31"


def post(api, who, **changes):
    body = {"person": who.pk, "direction": "in", "at": "2020-03-03T23:30:00Z", "reason": "outage"} | changes
    return api.post("/api/v1/check-ins", body, content_type="application/json")


def test_entries_from_before_the_person_was_added_count_on_the_local_date(api, person):
    assert post(api, person, direction="out", at="2020-03-04T09:00:00+01:00").status_code == 201
    first, again = post(api, person), post(api, person, person=float(person.pk))
    assert (first.status_code, first.json()["how"], first.json()["made_by"]) == (201, "manual", "key tests")
    assert again.json() == first.json()
    assert api.get("/api/v1/timesheet?from=0001-01-01&to=9999-12-31").json()["results"] == [
        {
            "person": {"id": person.pk, "name": person.name},
            "date": "2020-03-04",
            "minutes": 510,
            "paid_minutes": 510,
            "overtime_minutes": 0,
            "night_minutes": 0,
            "holiday_minutes": 0,
            "first_in": "2020-03-03T23:30:00Z",
            "last_out": "2020-03-04T08:00:00Z",
            "minutes_late": 0,
            "incomplete": False,
        }
    ]


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        ({"at": "0001-01-01T00:00:00+14:00"}, 409, "long ago"),
        ({"at": "9999-12-31T23:59:59-12:00"}, 409, "future"),
        ({"at": "2025-03-03T09:00:00"}, 400, "offset"),
        ({"at": "2025-03-03"}, 400, "offset"),
        ({"at": "2025-02-30T09:00:00Z"}, 400, "at:"),
        ({"at": 5}, 400, "at:"),
        ({"person": 10**30}, 400, "person:"),
        ({"person": 1.5}, 400, "person:"),
        ({"person": True}, 400, "person:"),
        ({"person": 2**63 - 1}, 404, "no person"),
        ({"direction": "up"}, 400, "direction:"),
        ({"reason": " "}, 400, "reason:"),
        ({"reason": "\0"}, 400, "reason:"),
    ],
)
def test_odd_entries_are_refused_with_their_cause(api, person, change, status, words):
    reply = post(api, person, **change)
    assert reply.status_code == status
    assert words in reply.json()["detail"]
    assert not CheckIn.objects.exists()


@pytest.mark.parametrize("call", ["timesheet", "check-ins"])
def test_odd_queries_are_refused(api, call):
    assert error_of(api.get(f"/api/v1/{call}?from=2025-01-02&to=2025-01-01")) == (409, "reversed_dates")
    odd = [f"{MARCH}&{more}" for more in ("person=" + "9" * 30, "group=x", "limit=0", "from=today")]
    for query in odd:
        reply = api.get(f"/api/v1/{call}?{query}")
        assert (reply.status_code, reply.json()["code"]) == (400, "invalid"), query


@pytest.mark.parametrize(("call", "each"), [("timesheet", 1), ("check-ins", 2)])
def test_filters_and_paging(api, person, call, each):
    everyone = [person, *(Person.objects.create(name=name) for name in "AB")]
    for who in everyone:
        enter(who, "in 2025-03-01 00:00", "out 2025-03-01 01:00", "in 2025-04-01 00:00")
    group = group_of("Team", everyone[1])

    def owners(query):
        url, found = f"/api/v1/{call}?{MARCH}&limit=1&{query}", []
        while url:
            page = api.get(url).json()
            url = page["next"]
            found += [row["person"]["id"] for row in page["results"]]
        return found

    assert owners("") == [who.pk for who in everyone for _ in range(each)]
    assert owners(f"person={person.pk}") == [person.pk] * each
    assert owners(f"group={group.pk}") == [everyone[1].pk] * each
    assert owners("group=999999") == []


def test_voided_entries_are_listed_on_request(api, person):
    enter(person, "in 2025-03-01 09:00")
    CheckIn.objects.update(voided_at=person.created_at)
    assert api.get("/api/v1/check-ins").json()["results"] == []
    assert len(api.get("/api/v1/check-ins?include_voided=true").json()["results"]) == 1


def test_a_key_that_reads_cannot_write(person):
    secret = ApiKey.issue(name="reader", scopes=[Scope.READ_ATTENDANCE])[1]
    reader = Client(headers={"Authorization": f"Bearer {secret}"})
    assert reader.get(f"/api/v1/timesheet?{MARCH}").status_code == 200
    assert post(reader, person).status_code == 403
