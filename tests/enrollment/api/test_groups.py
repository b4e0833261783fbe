from enrollment.people.models import Person
from tests.core.api.calls import JSON, add_person, error_of, listed


def test_groups_have_distinct_names_and_leave_their_people_behind(api):
    navy, crew = (api.post("/api/v1/groups", {"name": name}, JSON).json()["id"] for name in ("Navy", "Crew"))
    assert add_person(api, groups=[navy]).json()["groups"] == [{"id": navy, "name": "Navy"}]
    assert error_of(api.post("/api/v1/groups", {"name": "Navy"}, JSON)) == (409, "duplicate_name")
    assert error_of(api.patch(f"/api/v1/groups/{crew}", {"name": "NAVY"}, JSON)) == (409, "duplicate_name")
    assert api.patch(f"/api/v1/groups/{crew}", {"name": "CREW"}, JSON).status_code == 200
    assert api.delete(f"/api/v1/groups/{navy}").status_code == 204
    assert listed(api, "groups", "name") == ["CREW"]
    assert Person.objects.count() == 1
