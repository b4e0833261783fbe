"""Limiting a caller to groups, and the ways by which they might widen that. `tests/doors` tries every URL."""

import io
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from attendance.schedules.models import Closure
from core.accounts.models import Account
from core.accounts.permissions import Role
from core.api.models import ApiKey
from enrollment.people import memberships
from enrollment.people.models import Group, Person
from recognition.limits import as_seen_by
from recognition.models import Recognition
from tests.faces import COLLINS, HOPPER
from tests.groups import group_of, limited_account, limited_key
from vision.decisions import Candidate, Decision, Outcome

JSON = "application/json"


@pytest.fixture
def classes(db):
    """Ann is in 5a, Bo in 5b, and Cy in both."""
    ann, bo, cy = (Person.objects.create(name=name, reference=name) for name in ("Ann", "Bo", "Cy"))
    return group_of("5a", ann, cy), group_of("5b", bo, cy)


def seen_by(caller):
    caller.refresh_from_db()
    return [person.name for person in Person.objects.visible_to(caller)]


def groups_of(name):
    return [group.name for group in Person.objects.get(name=name).groups]


def test_an_administrator_sets_changes_and_lifts_a_limit(administrator, classes):
    invited = {"username": "teacher", "role": Role.ADMINISTRATOR, "groups": classes[0].pk}
    assert "cannot be limited" in administrator.post(reverse("accounts"), invited).text
    administrator.post(reverse("accounts"), invited | {"role": Role.OPERATOR})
    administrator.post(reverse("api-keys"), {"name": "k", "scopes": "people:read", "groups": classes[0].pk})
    teacher = Account.objects.get(username="teacher")
    for caller, page in ((teacher, "limit-account"), (ApiKey.objects.get(), "limit-api-key")):
        assert seen_by(caller) == ["Ann", "Cy"]
        for sent, names in (
            ({}, ["Ann", "Bo", "Cy"]),
            ({"limited": "on"}, []),
            ({"groups": classes[1].pk}, ["Bo", "Cy"]),
        ):
            administrator.post(reverse(page, args=[caller.pk]), sent)
            assert seen_by(caller) == names
    for role, names in ((Role.VIEWER, ["Bo", "Cy"]), (Role.ADMINISTRATOR, ["Ann", "Bo", "Cy"])):
        administrator.post(reverse("change-account", args=[teacher.pk]), {"role": role})
        assert seen_by(teacher) == names
    assert (
        administrator.post(reverse("limit-account", args=[teacher.pk]), {"limited": "on"}).status_code == 404
    )


def test_the_command_limits_a_key(classes):
    with pytest.raises(CommandError, match="5c"):
        call_command("create_api_key", "k", "--group", "5c")
    call_command("create_api_key", "k", "--group", "5B", stdout=io.StringIO())
    assert seen_by(ApiKey.objects.get()) == ["Bo", "Cy"]


@pytest.mark.parametrize("days_old", [0, 5], ids=["deleted", "archived"])
def test_without_their_last_group_they_see_nobody_and_add_nobody(api, classes, days_old):
    classes[0].memberships.update(since=timezone.now() - timedelta(days=days_old))
    key = limited_key(classes[0])
    assert api.delete(reverse("api-group", args=[classes[0].pk])).status_code == 204
    assert key.get(reverse("api-people")).json()["results"] == []
    assert key.post(reverse("api-people"), {"name": "Di", "consent": "yes"}, JSON).status_code == 409
    assert Person.objects.count() == 3


def test_former_and_future_members_are_hidden(classes):
    limited_key(classes[0])
    ann, bo, _ = Person.objects.all()
    memberships.leave([(ann.pk, classes[0].pk)])
    memberships.join([(bo.pk, classes[0].pk)], timezone.now() + timedelta(days=1))
    assert seen_by(ApiKey.objects.get()) == ["Cy"]


def test_they_cannot_widen_their_reach(classes):
    own, other = classes
    ann, bo, _ = Person.objects.all()
    teacher, key, page = limited_account(own), limited_key(own), reverse("group", args=[own.pk])
    today = {"date": timezone.localdate()}
    assert teacher.post(page, today | {"people": bo.pk}).status_code == 200
    assert teacher.post(page, today | {"people": ann.pk, "move": "", "target": other.pk}).status_code == 200
    assert key.post(reverse("api-members", args=[own.pk]), {"person": bo.pk}, JSON).status_code == 404
    assert key.patch(reverse("api-person", args=[ann.pk]), {"groups": [other.pk]}, JSON).status_code == 404
    for refused in (
        teacher.post(page, {"delete": ""}),
        teacher.post(reverse("import")),
        teacher.post(reverse("kiosks"), {"name": "Mine", "mode": "both"}),
        key.post(reverse("api-groups"), {"name": "5b"}, JSON),
        key.patch(reverse("api-group", args=[own.pk]), {"name": "5b"}, JSON),
    ):
        assert refused.status_code == 403
    for path in (page, reverse("groups")):
        assert "Another group" not in teacher.post(path, {"name": "5b"}).text
    assert [group.name for group in Group.objects.all()] == ["5a", "5b"]
    assert [groups_of(name) for name in ("Ann", "Bo")] == [["5a"], ["5b"]]


def test_they_cannot_keep_someone_who_is_due_to_leave(classes):
    own, second, ann = classes[0], group_of("5c"), Person.objects.get(name="Ann")
    memberships.leave([(ann.pk, own.pk)], timezone.now() + timedelta(days=1))
    teacher, key = limited_account(own, second), limited_key(own, second)
    for refused in (
        teacher.post(reverse("group", args=[own.pk]), {"date": timezone.localdate(), "people": ann.pk}),
        teacher.post(reverse("edit-person", args=[ann.pk]), {"name": "Ann", "groups": second.pk}),
        key.post(reverse("api-members", args=[own.pk]), {"person": ann.pk}, JSON),
        key.put(reverse("compreface-subject", args=["Ann"]), {"subject": "Cy"}, JSON),
    ):
        assert refused.status_code == 403
    assert not ann.memberships.filter(until=None).exists()


def test_they_close_and_reopen_dates_of_their_own_groups_only(classes):
    own, other = classes
    teacher, page, day = limited_account(own), reverse("closed-dates"), timezone.localdate()
    for group in ("", other.pk, own.pk):
        teacher.post(page, {"first": day, "group": group})
    assert [closure.group for closure in Closure.objects.all()] == [own]
    for group in (None, other):
        closure = Closure.objects.create(group=group, first=day, last=day)
        assert teacher.post(page, {"remove": closure.pk}).status_code == 404


def test_people_whom_they_add_or_edit_stay_in_their_groups_and_keep_the_others(classes):
    own, other = classes
    teacher, key, cy = limited_account(own), limited_key(own), Person.objects.get(name="Cy")
    assert "one of your groups" in teacher.post(reverse("add-person"), {"name": "Di"}).text
    teacher.post(reverse("add-person"), {"name": "Di", "groups": own.pk, "new_group": "5b"})
    key.post(reverse("api-people"), {"name": "Ed", "consent": "yes"}, JSON)
    assert groups_of("Di") == groups_of("Ed") == ["5a"]
    teacher.post(reverse("edit-person", args=[cy.pk]), {"name": "Cy", "groups": own.pk})
    for ids, status in (([own.pk, other.pk], 200), ([own.pk], 200), ([], 409)):
        assert key.patch(reverse("api-person", args=[cy.pk]), {"groups": ids}, JSON).status_code == status
        assert groups_of("Cy") == ["5a", "5b"]


def test_a_hidden_persons_reference_is_refused_without_a_word_of_them(classes):
    new = {"name": "Di", "reference": "Bo", "consent": "yes", "groups": [classes[0].pk]}
    for reply in (
        limited_account(classes[0]).post(reverse("add-person"), new),
        limited_key(classes[0]).post(reverse("api-people"), new, JSON),
    ):
        assert "You cannot use this reference" in reply.text
        assert "Another person" not in reply.text
    assert Person.objects.count() == 3


def test_another_groups_face_is_unknown_and_cannot_be_taken_over(enroll):
    outsider, pupil = enroll("Outsider", HOPPER), enroll("Pupil", COLLINS)
    held = enroll("Held", HOPPER)
    own = group_of("5a", pupil, held)
    teacher, key = limited_account(own), limited_key(own)
    with HOPPER.open("rb") as other_photo, COLLINS.open("rb") as own_photo:
        [hidden] = key.post(reverse("api-identify"), {"image": other_photo}).json()["faces"]
        [shown] = teacher.post(reverse("recognise"), {"image": own_photo}).json()["faces"]
    assert [hidden[name] for name in ("result", "person", "distance", "candidates")] == [
        "unknown",
        None,
        None,
        [],
    ]
    assert [one["name"] for one in (shown["person"], *shown["candidates"])] == ["Pupil", "Pupil"]
    assert Recognition.objects.filter(person=outsider).exists()

    decide = reverse("decide-held", args=[held.pk])
    for button in ("merge", "confirm"):
        for other in (outsider.pk, ""):
            teacher.post(decide, {button: "", "other": other})
    assert Person.objects.get(pk=held.pk).held_for == outsider
    teacher.post(decide, {"discard": "", "other": ""})
    assert not held.captures.exists()


@pytest.mark.parametrize("outcome", [Outcome.RECOGNISED, Outcome.NOT_SURE])
def test_a_hidden_look_alike_never_gives_a_face_the_name_of_a_visible_one(classes, outcome):
    limited_key(classes[0])
    key, (ann, bo, _) = ApiKey.objects.get(), Person.objects.values_list("pk", flat=True)
    named = bo if outcome == Outcome.RECOGNISED else None
    nearer_to_bo = Decision(outcome, named, 0.1, [Candidate(bo, 0.1), Candidate(ann, 0.2)])
    assert as_seen_by(key, nearer_to_bo) == Decision(Outcome.UNKNOWN)
    in_doubt = Decision(Outcome.NOT_SURE, None, 0.1, [Candidate(ann, 0.1), Candidate(bo, 0.11)])
    assert as_seen_by(key, in_doubt) == Decision(Outcome.NOT_SURE, None, 0.1, [Candidate(ann, 0.1)])
