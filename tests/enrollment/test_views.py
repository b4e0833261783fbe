import pytest

from core.jobs.runner import run_pending
from enrollment.people.models import Group, Person
from tests.faces import HOPPER
from tests.identify import names_in


def listed(client, **query):
    return [person.name for person in client.get("/people", query).context["page"].rows]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("nunez", "José Núñez"),
        ("NÚÑEZ jos", "José Núñez"),
        ("soren", "Søren"),
        ("ирина", "Ирина"),
        ("민준", "김민준"),
        ("007", "Søren"),
    ],
)
def test_search_ignores_case_and_accents(operator, typed, found):
    for name, reference in (("José Núñez", ""), ("Søren", "007"), ("Ирина", ""), ("김민준", "")):
        operator.post("/people/add", {"name": name, "reference": reference})

    assert listed(operator, q=typed) == [found]


def test_two_people_may_share_a_name_but_not_a_reference(operator):
    for reference in ("", "", "7"):
        operator.post("/people/add", {"name": "Kim", "reference": reference})

    refused = operator.post("/people/add", {"name": "Lee", "reference": "7"})

    assert "Another person has this reference" in refused.text
    assert listed(operator) == ["Kim"] * 3


def test_groups_are_made_on_the_way_and_filter_the_list(operator):
    for name, group in (("Ann", "Choir"), ("Bo", "choir"), ("Cy", "")):
        operator.post("/people/add", {"name": name, "new_group": group})
    group = Group.objects.get()
    assert listed(operator, group=group.pk) == ["Ann", "Bo"]

    operator.post(f"/people/groups/{group.pk}", {"delete": ""})

    assert (Group.objects.count(), Person.objects.count()) == (0, 3)


def test_a_renamed_person_is_recognised_by_the_new_name(operator, enroll):
    person = enroll("Grace Murray", HOPPER)

    operator.post(f"/people/{person.pk}/edit", {"name": "Grace Hopper"})

    assert names_in(HOPPER) == listed(operator, q="hopper", status="enrolled") == ["Grace Hopper"]


def test_a_deactivated_person_is_not_recognised_and_keeps_their_records(operator, enroll):
    person = enroll("Grace Hopper", HOPPER)
    names_in(HOPPER)

    operator.post(f"/people/{person.pk}/active")
    assert names_in(HOPPER) == [None]
    assert (person.recognitions.count(), person.captures.count()) == (1, 1)

    operator.post(f"/people/{person.pk}/active", {"activate": ""})
    assert names_in(HOPPER) == ["Grace Hopper"]


def test_a_persons_page_shows_the_missing_poses(operator, enroll):
    page = operator.get(enroll("Grace Hopper", HOPPER).get_absolute_url()).text

    assert "1 of 11 poses" in page
    assert page.count(">Missing<") == 10


@pytest.mark.parametrize(
    ("choice", "statuses", "answer"),
    [
        ("merge", ["enrolled"], "First"),
        ("discard", ["enrolled", "not_enrolled"], "First"),
        ("confirm", ["enrolled", "enrolled"], None),  # equally close, so not sure
    ],
)
def test_an_operator_decides_about_a_face_that_is_already_enrolled(
    operator, enroll, choice, statuses, answer
):
    first, second = enroll("First", HOPPER), enroll("Second", HOPPER)
    assert (second.status, names_in(HOPPER), listed(operator, status="held")) == (
        "held",
        ["First"],
        ["Second"],
    )
    assert "Is this the same person?" in operator.get(second.get_absolute_url()).text

    operator.post(f"/people/{second.pk}/held", {choice: "", "other": first.pk})
    run_pending()

    assert [person.status for person in Person.objects.all()] == statuses
    assert names_in(HOPPER) == [answer]
    assert first.captures.filter(state="live").count() == (2 if choice == "merge" else 1)


def test_two_groups_cannot_differ_in_case_alone(operator):
    for name in ("Choir", "CHOIR"):
        operator.post("/people/groups", {"name": name})
    operator.post(f"/people/groups/{Group.objects.get().pk}", {"name": "choir"})

    assert Group.objects.get().name == "choir"


def test_the_notice_of_held_faces_never_leads_to_an_empty_list(operator, enroll):
    enroll("First", HOPPER)

    operator.post(f"/people/{enroll('Second', HOPPER).pk}/active")

    assert "new face matches" not in operator.get("/attention").text
