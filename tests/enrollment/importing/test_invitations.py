import csv

import pytest
from django.utils import timezone

from enrollment.models import Invitation
from enrollment.people.models import Person
from tests.groups import group_of


@pytest.fixture
def page(db):
    Person.objects.create(name="=Grace", reference="007")
    Person.objects.create(name="<b>Ada")
    Person.objects.create(name="Done", enrolled_at=timezone.now())
    Person.objects.create(name="Left", deactivated_at=timezone.now())
    group = group_of("Navy", *Person.objects.all())
    Person.objects.create(name="Outsider")
    return f"/people/links?group={group.pk}"


def test_each_member_who_has_not_enrolled_gets_their_own_link(operator, page):
    assert {person.name for person in operator.get(page).context["page"].rows} == {"=Grace", "<b>Ada"}
    assert not Invitation.objects.exists()
    download = b"".join(operator.post(page, {"format": "csv"}).streaming_content).decode("utf-8-sig")
    rows = list(csv.DictReader(download.splitlines()))
    assert len(rows) == 2 and not any(row["Name"].startswith("=") for row in rows)
    for row in rows:
        assert Invitation.find(row["Link"].rpartition("/")[2]).person.name == row["Name"].strip()


def test_links_that_were_handed_out_are_replaced_only_on_request(operator, page):
    cards = operator.post(page).text
    assert cards.count("data:image/svg+xml") == 2 and "<b>" not in cards
    handed_out = set(Invitation.objects.all())
    assert operator.post(page).status_code == 409
    assert set(Invitation.objects.all()) == handed_out
    operator.post(page, {"everyone": "on"})
    assert len(set(Invitation.objects.all()) - handed_out) == Invitation.objects.count() == 2
