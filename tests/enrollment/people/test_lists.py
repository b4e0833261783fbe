import pytest
from django.urls import reverse

from core.accounts.permissions import Role
from enrollment.people.models import Person
from tests.faces import HOPPER


@pytest.mark.parametrize(
    "words", ["grace hopper", "Hopper Grace", "HOPPER, Grace", "hopper,grace", "0142 hop"]
)
def test_a_name_is_found_in_any_word_order(db, words):
    grace = Person.objects.create(name="Grace Hopper", reference="00142")
    Person.objects.create(name="Grace Kelly")

    assert list(Person.objects.search(words)) == [grace]


def test_people_and_today_show_faces_only_to_those_who_may_see_them(enroll, operator, logged_in):
    grace, viewer = enroll("Grace Hopper", HOPPER), logged_in(Role.VIEWER)
    Person.objects.create(name="Not enrolled")
    face = reverse("portrait", args=[grace.pk])

    for page in reverse("people"), reverse("today"):
        assert operator.get(page).text.count("face.jpg") == operator.get(page).text.count(face) == 1
        assert "face.jpg" not in viewer.get(page).text
    assert operator.get(face).content == bytes(grace.captures.get().crop)
