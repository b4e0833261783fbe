from base64 import b64encode
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

from enrollment.people.models import Person
from recognition.models import Recognition
from tests.core.api.calls import listed
from tests.groups import group_of


def test_the_history_is_newest_first_filtered_and_paged(api):
    person, start = Person.objects.create(name="Grace Hopper"), datetime(2030, 1, 1, tzinfo=UTC)
    group = group_of("Navy", person)
    ids = [
        Recognition.objects.create(
            at=start + timedelta(hours=hour),
            source="kiosk" if hour < 2 else "api",
            result="recognised" if hour % 2 else "unknown",
            person=person if hour % 2 else None,
            threshold=0.5,
            crop=b"a face",
        ).pk
        for hour in range(5)
    ]
    assert listed(api, "history", limit=2) == ids[::-1]
    for filters in ({"person": person.pk}, {"group": group.pk}, {"result": "recognised"}):
        assert listed(api, "history", **filters) == [ids[3], ids[1]]
    assert listed(api, "history", source="kiosk") == [ids[1], ids[0]]
    assert listed(api, "history", since="2030-01-01T02:00+01:00", before="2030-01-01T03:00Z") == [
        ids[2],
        ids[1],
    ]
    assert "crop" not in api.get("/api/v1/history").json()["results"][0]


def test_the_ends_of_the_calendar_are_no_fault(api):
    ends = {"since": "0001-01-01T00:00:00+14:00", "before": "9999-12-31T23:59:59-12:00"}
    assert api.get("/api/v1/history", ends).status_code == 200
    cursor = b64encode(urlencode({"p": ends["since"]}).encode()).decode()
    assert api.get("/api/v1/history", {"cursor": cursor}).status_code in (200, 404)
