from urllib.parse import urlsplit

import pytest
from django.test import Client

from core.accounts.models import Account, AuditEntry
from core.accounts.permissions import Role
from tests.core.accounts.test_logins import NEW_PASSWORD
from tests.running import PASSWORD


@pytest.fixture
def boss(root, log_in):
    return log_in("root").client


def invite(client, name, role):
    return urlsplit(client.post("/settings/accounts", {"username": name, "role": role}).context["url"]).path


def change(client, name, **form):
    return client.post(f"/settings/accounts/{Account.objects.get(username=name).pk}", form, follow=True)


def test_an_invitation_gives_its_role_once(boss, client, log_in):
    path = invite(boss, "Zoë", Role.VIEWER)
    assert client.get(path).status_code == 200
    assert client.post(path, {"new_password1": "short", "new_password2": "short"}).status_code == 200

    assert client.post(path, NEW_PASSWORD).status_code == 302

    assert (client.get("/people").status_code, client.get("/people/add").status_code) == (200, 403)
    assert Client().post(path, NEW_PASSWORD).status_code == 404
    assert log_in("ZOË", "another long phrase").status_code == 302
    assert AuditEntry.objects.filter(actor="root", detail="invited zoë as viewer").exists()


def test_a_name_that_differs_only_in_case_is_taken(boss):
    reply = boss.post("/settings/accounts", {"username": "ROOT", "role": Role.VIEWER})

    assert b"already exists" in reply.content
    assert Account.objects.count() == 1


def test_a_new_link_revokes_the_old_one(boss, client):
    old = invite(boss, "front desk", Role.OPERATOR)
    new = change(boss, "front desk", link="").context["url"]

    assert (client.get(old).status_code, client.get(new).status_code) == (404, 200)


@pytest.mark.parametrize("form", [{"remove": ""}, {"role": Role.OPERATOR}])
def test_the_last_administrator_stays_until_another_can_log_in(boss, client, form):
    path = invite(boss, "deputy", Role.ADMINISTRATOR)
    assert b"only administrator" in change(boss, "root", **form).content
    assert Account.objects.get(username="root").role == Role.ADMINISTRATOR

    client.post(path, NEW_PASSWORD)
    made_while_in_office = invite(boss, "friend", Role.ADMINISTRATOR)
    change(client, "root", **form)

    assert boss.get("/settings/accounts").status_code in (302, 403)
    assert Client().get(made_while_in_office).status_code == 404


def test_changing_a_password_needs_the_old_one_and_ends_other_sessions(boss, log_in):
    elsewhere = log_in("root").client
    assert boss.post("/password", NEW_PASSWORD | {"old_password": "wrong"}).status_code == 200

    assert boss.post("/password", NEW_PASSWORD | {"old_password": PASSWORD}).status_code == 302

    assert (boss.get("/people").status_code, elsewhere.get("/people").status_code) == (200, 302)
    assert log_in("root", "another long phrase").status_code == 302
