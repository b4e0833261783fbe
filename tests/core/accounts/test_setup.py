from datetime import timedelta

import pytest
from django.utils import timezone

from core.accounts.models import Account, SetupLink
from core.accounts.permissions import Role
from core.accounts.setup import first_administrator_path
from core.models import Site
from tests.running import PASSWORD

pytestmark = pytest.mark.django_db

FORM = {"username": "Admin", "password1": PASSWORD, "password2": PASSWORD, "time_zone": "Europe/Paris"}


def test_the_link_is_spent_by_completing_it_and_by_nothing_else(client):
    path = first_administrator_path()
    assert client.get(path).status_code == client.get(path).status_code == 200
    assert (
        b"too common" in client.post(path, FORM | {"password1": "password", "password2": "password"}).content
    )

    assert client.post(path, FORM).status_code == 302

    assert Account.objects.get(username="admin").role == Role.ADMINISTRATOR
    assert Site.load().time_zone == "Europe/Paris"
    assert client.get("/settings/accounts").status_code == 200
    assert client.get(path).status_code == 404
    assert first_administrator_path() is None


def test_the_login_page_of_a_new_site_points_to_the_link(client):
    assert "no account yet" in client.get("/login").text
    client.post(first_administrator_path(), FORM)
    assert "no account yet" not in client.get("/login").text


def test_links_from_earlier_starts_die_with_the_first_account(client):
    earlier = first_administrator_path()
    client.post(first_administrator_path(), FORM)

    assert client.post(earlier, FORM | {"username": "second"}).status_code == 404
    assert Account.objects.count() == 1


def test_an_old_or_made_up_link_makes_no_account(client):
    path = first_administrator_path()
    assert client.post(f"{path}x", FORM).status_code == 404
    SetupLink.objects.update(created_at=timezone.now() - timedelta(days=8))

    assert client.post(path, FORM).status_code == 404
    assert not Account.objects.exists()
