import io
import time
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db.models import F
from django.utils import timezone

from core.accounts.models import Account
from core.once import turns
from core.once.models import Turn
from core.tokens import digest
from tests.core.once.conftest import at_once
from tests.running import PASSWORD

NEW_PASSWORD = {"new_password1": "another long phrase", "new_password2": "another long phrase"}


def recover(*arguments):
    call_command("recover_access", *arguments, stdout=(out := io.StringIO()))
    return out.getvalue().strip().removeprefix("http://127.0.0.1:8000")


@pytest.mark.parametrize("typed", ["root", "ROOT", " Root ", "Ｒoot"])
def test_account_names_ignore_case(root, log_in, typed):
    assert log_in(typed).status_code == 302


def test_five_misses_lock_that_account_from_that_address_for_a_while(root, log_in):
    Account.objects.create_superuser("other", PASSWORD)
    misses = [log_in(name, "wrong").status_code for name in ("root", "Root", "ROOT", "rOOt", "rooT")]
    refused = log_in("root")

    assert misses == [200, 200, 200, 200, 429]
    assert (refused.status_code, refused["Retry-After"]) == (429, "900")
    assert log_in("root", HTTP_X_FORWARDED_FOR="192.0.2.9", HTTP_USER_AGENT="other").status_code == 429
    assert log_in("other").status_code == 302
    assert log_in("root", REMOTE_ADDR="192.0.2.7").status_code == 302
    assert log_in("root").status_code == 429

    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert log_in("root").status_code == 302


@pytest.mark.django_db(transaction=True)
def test_of_21_guesses_at_once_five_are_tried(root, log_in, monkeypatch):
    tried, numbers = [], iter(range(21))
    monkeypatch.setattr(Account, "check_password", lambda _, guess: time.sleep(0.05) or tried.append(guess))

    def guess():  # each with its own cookie, as the limit on requests at once goes by that
        return log_in("root", "wrong", HTTP_COOKIE=f"n={next(numbers)}").status_code

    assert sorted(at_once(guess, 21)) == [200] * 4 + [429] * 17
    assert len(tried) == 5


@pytest.mark.django_db(transaction=True)
def test_right_logins_at_once_are_all_let_in(root, log_in):
    assert at_once(lambda: log_in("root").status_code, 8) == [302] * 8


@pytest.mark.parametrize("direction", [-1, 1])
def test_the_turn_of_a_process_that_crashed_ends(db, direction):
    Turn.objects.create(name=digest("a"), taken_at=timezone.now() + direction * 2 * turns.LONGEST_TURN)
    with turns.one_at_a_time("a"):
        assert Turn.objects.count() == 1
    assert not Turn.objects.exists()


def test_the_password_change_page_shares_the_limit_and_stores_no_password(root, log_in):
    own = log_in("root").client

    def change(old):
        return own.post("/password", {"old_password": old, **NEW_PASSWORD}).status_code

    assert [change("secret guess") for _ in range(5)] == [200, 200, 200, 200, 429]
    assert change(PASSWORD) == log_in("root").status_code == 429
    stored = str(AccessAttempt.objects.values().get())
    assert "secret" not in stored and "phrase" not in stored

    AccessAttempt.objects.update(failures_since_start=4)
    assert change(PASSWORD) == 302
    assert not AccessAttempt.objects.exists()


def test_a_login_forgives_earlier_misses(root, log_in):
    for _ in range(2):
        assert {log_in("root", "wrong").status_code for _ in range(4)} == {200}
        assert log_in("root").status_code == 302


def test_a_password_typed_into_either_field_is_not_stored(log_in):
    log_in("first-secret", "second-secret")

    assert "secret" not in str(AccessAttempt.objects.values().get())


def test_the_stored_session_is_no_use_as_a_cookie_and_ends_with_logging_out(root, log_in, client):
    own = log_in("root").client
    client.cookies["facesite_session"] = Session.objects.get().session_key
    assert (own.get("/people").status_code, client.get("/people").status_code) == (200, 302)

    own.post("/logout")

    assert not Session.objects.exists()


def test_a_login_never_leads_to_another_site(root, client):
    reply = client.post("/login", {"username": "root", "password": PASSWORD, "next": "https://example.org/"})

    assert reply["Location"] == "/"


def test_the_command_line_lets_a_locked_out_account_back_in(root, log_in, client):
    for _ in range(5):
        log_in("root", "wrong")

    assert client.post(recover("ROOT"), NEW_PASSWORD).status_code == 302

    assert log_in("root").status_code == 200
    assert log_in("root", "another long phrase").status_code == 302


def test_the_command_makes_an_administrator_only_when_told_to(root, client):
    with pytest.raises(CommandError, match=r"root \(Administrator\)"):
        recover("rooot")

    client.post(recover("spare", "--administrator"), NEW_PASSWORD)

    assert client.get("/settings/accounts").status_code == 200
