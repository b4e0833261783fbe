import io
from base64 import b64encode, urlsafe_b64encode
from datetime import timedelta

import pytest
from cryptography.fernet import Fernet, InvalidToken
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from core.accounts import changes as accounts
from core.accounts.models import Account, AuditEntry
from core.accounts.permissions import Role
from core.api.models import ApiKey
from core.jobs.runner import run_pending
from core.once import submissions
from core.once.models import Submission
from core.once.tasks import remove_old_submissions
from core.tokens import TOKEN_PATTERN, digest
from devices.kiosks.models import Kiosk
from enrollment import erasure
from enrollment.models import Capture, ConsentSettings, Invitation
from enrollment.people import changes
from enrollment.people.models import Person
from tests.core.once.conftest import Form, copy_of, new_browser
from tests.faces import HOPPER
from tests.running import PASSWORD

NEW_PASSWORD = {"new_password1": "another long phrase", "new_password2": "another long phrase"}


@pytest.fixture
def new_key(browser):
    return Form(browser, "/settings/keys", {"name": "Payroll", "scopes": "identify"})


@pytest.fixture
def ada(browser):
    return Person.objects.create(name="Ada Lovelace")


def age(by):
    Submission.objects.update(created_at=F("created_at") - by)


def the_same(replies):
    [(status, _location, _content)] = {(r.status_code, r.get("Location"), r.getvalue()) for r in replies}
    return status


def test_a_person_sent_four_times_at_once_is_added_once(browser):
    assert the_same(Form(browser, "/people/add", {"name": "Ada"}).send_at_once()) == 302
    assert Person.objects.count() == 1


def test_the_same_from_a_new_page_or_with_other_words_is_a_new_action(browser):
    form = Form(browser, "/people/add", {"name": "Ada"})
    form.send()
    form.send(name="Grace")
    Form(browser, "/people/add", {"name": "Ada"}).send()
    assert Person.objects.count() == 3


def test_a_program_that_sends_the_bare_cookie_is_obeyed_each_time(new_key):
    for _ in range(2):
        new_key.send(csrfmiddlewaretoken=new_key.browser.cookies["facesite_csrf"].value)
    assert (ApiKey.objects.count(), Submission.objects.count()) == (2, 0)


@pytest.mark.parametrize(
    ("action", "fields"),
    [
        ("/people/{person}/invite", {}),
        ("/people/{person}/withdrawal-link", {}),
        ("/people/{person}/pin", {}),
        ("/people/links", {"everyone": ""}),
        ("/people/links", {"format": "csv"}),
        ("/people/links", {"format": "xlsx"}),
        ("/settings/keys", {"name": "Payroll", "scopes": "identify"}),
        ("/settings/accounts", {"username": "new", "role": Role.VIEWER}),
        ("/kiosks/{kiosk}/pair", {}),
    ],
)
def test_a_secret_is_made_once_and_shown_again(browser, ada, action, fields):
    form = Form(
        browser, "/people", fields, action.format(person=ada.pk, kiosk=Kiosk.issue(name="Door")[0].pk)
    )
    first = form.send()
    shown, entries = first.getvalue(), AuditEntry.objects.count()
    again = form.send()
    assert (first.status_code, again.status_code, again.getvalue()) == (200, 200, shown)
    assert again.get("Content-Disposition") == first.get("Content-Disposition")
    assert again["Cache-Control"] == "no-store"
    assert AuditEntry.objects.count() == entries > 0


def test_an_erasure_and_a_withdrawal_say_that_they_worked(browser, ada):
    assert the_same(Form(new_browser(), changes.withdrawal_path(ada)).send_at_once()) == 200
    assert the_same(Form(browser, f"/people/{ada.pk}/erase").send_at_once()) == 302
    assert AuditEntry.objects.count() == 2


@pytest.mark.parametrize("first_reply_arrived", [False, True])
@pytest.mark.parametrize("door", ["login", "first password", "changed password"])
def test_a_repeat_of_what_renews_the_session_leaves_them_logged_in(browser, door, first_reply_arrived):
    if door == "login":
        form = Form(new_browser(), "/login", {"username": "root", "password": PASSWORD})
    elif door == "first password":
        form = Form(new_browser(), accounts.password_path(Account.objects.get(), "test"), NEW_PASSWORD)
    else:
        form = Form(browser, "/password", {"old_password": PASSWORD, **NEW_PASSWORD})
    first = form.send() if first_reply_arrived else form.send_and_lose_reply()
    sessions = Session.objects.count()

    assert the_same([first, form.send()]) == 302
    assert form.browser.get("/people").status_code == 200
    assert Session.objects.count() == sessions


def test_a_link_enrollment_whose_reply_was_lost_still_gives_its_result(ada):
    link, phone = changes.invite(ada, "test"), new_browser()
    headers = {"X-CSRFToken": Form(phone, link).fields["csrfmiddlewaretoken"], "Accept": "application/json"}
    phone.post(f"{link}/consent", {"wording": digest(str(ConsentSettings.load()))}, headers=headers)

    def save():
        return phone.post(f"{link}/captures", {"image": io.BytesIO(HOPPER.read_bytes())}, headers=headers)

    save()
    run_pending()
    assert not Invitation.objects.exists()
    assert "/withdraw/" in phone.get(save().json()["url"]).text
    assert Capture.objects.count() == 1
    assert phone.get(link).context["result"] == save().json()["url"]
    another = new_browser()
    another.get("/login")
    assert "result" not in another.get(link).text


def test_files_that_differ_only_inside_are_two_actions(browser):
    form = Form(browser, "/people/import")

    def upload(text):
        (file := io.BytesIO(text)).name = "roster.csv"
        return form.send(file=file)["Location"]

    assert upload(b"Name\nAda") == upload(b"Name\nAda") != upload(b"Name\nEve")


def test_a_refused_form_is_judged_afresh(browser):
    taken = accounts.add("taken", Role.VIEWER, "test")
    invalid = Form(browser, "/settings/accounts", {"username": "taken", "role": Role.VIEWER})
    refused = Form(browser, "/people/links")
    assert not TOKEN_PATTERN.search(invalid.send().text) and refused.send().status_code == 409
    taken.delete()
    Person.objects.create(name="Ada")
    assert TOKEN_PATTERN.search(invalid.send().text) and TOKEN_PATTERN.search(refused.send().text)


def test_a_wrong_password_counts_each_time(browser):
    form = Form(new_browser(), "/login", {"username": "root", "password": "wrong"})
    assert [form.send().status_code for _ in range(5)] == [200, 200, 200, 200, 429]


def test_frames_pay_nothing(browser):
    headers = {"X-CSRFToken": Form(browser, "/recognise").fields["csrfmiddlewaretoken"]}
    person = Person.objects.create(name="Ada")
    for path in ("/recognise", "/lab", f"/people/{person.pk}/enroll/guidance"):
        with CaptureQueriesContext(connection) as queries:
            browser.post(path, {"image": io.BytesIO(HOPPER.read_bytes())}, headers=headers)
        assert queries and not [query for query in queries if "once_" in query["sql"]]


def test_a_failure_before_anything_was_stored_can_be_tried_again(new_key, monkeypatch):
    def fail(*arguments, **options):
        raise OperationalError("disk full")

    with monkeypatch.context() as patch:
        patch.setattr("core.accounts.audit.record", fail)
        assert new_key.send().status_code == 503
    assert new_key.send().status_code == 200
    assert ApiKey.objects.count() == 1


def test_a_failure_after_the_action_does_not_repeat_it(new_key, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("core.api.views.render", None)
        assert new_key.send().status_code == 500
    assert "cut short" in new_key.send().text
    assert ApiKey.objects.count() == 1


def test_a_process_that_dies_before_it_replies_does_not_repeat_the_action(new_key, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("core.once.middleware.settle", lambda *arguments: None)
        new_key.send_and_lose_reply()
    age(submissions.LONGEST_WAIT)
    assert "cut short" in new_key.send().text
    assert ApiKey.objects.count() == 1


def test_the_database_alone_does_not_open_a_reply(new_key):
    secret = TOKEN_PATTERN.search(new_key.send().text)[0].encode()
    row = Submission.objects.get()
    for plain in (secret, b"Payroll", b64encode(b"<!doctype html>")):
        assert plain not in bytes(row.reply)
    with pytest.raises(InvalidToken):
        Fernet(urlsafe_b64encode(bytes.fromhex(row.pk))).decrypt(bytes(row.reply))


def test_a_reply_is_shown_only_to_its_sender_while_they_are_logged_in(new_key):
    new_key.send()
    colleague, stale = new_browser(), copy_of(new_key.browser)
    colleague.force_login(
        accounts.add("other", Role.ADMINISTRATOR, "test"), "django.contrib.auth.backends.ModelBackend"
    )
    colleague.cookies["facesite_csrf"] = new_key.browser.cookies["facesite_csrf"].value
    Form(new_key.browser, "/people", action="/logout").send()
    for sender in (colleague, stale, new_key.browser, new_browser()):
        assert not TOKEN_PATTERN.search(new_key.send(sender).text)
    assert ApiKey.objects.count() == 1


def test_no_reply_outlives_an_erasure(browser, ada):
    form = Form(browser, "/people", action=f"/people/{ada.pk}/pin")
    assert "Lovelace" in form.send().text
    erasure.erase(ada, "test")
    assert not Submission.objects.filter(reply__isnull=False).exists()
    assert "Lovelace" not in form.send().text


def test_nor_does_one_that_was_being_made(browser, ada, monkeypatch):
    def erase_and_settle(*arguments):
        erasure.erase(ada, "test")
        submissions.settle(*arguments)

    monkeypatch.setattr("core.once.middleware.settle", erase_and_settle)
    Form(browser, "/people", action=f"/people/{ada.pk}/pin").send()
    assert Submission.objects.get().reply is None


def test_after_its_reply_has_gone_an_action_is_still_not_repeated(new_key):
    new_key.send()
    age(timedelta(days=29))
    remove_old_submissions()
    assert Submission.objects.get().reply is None
    assert "sent before" in new_key.send().text
    assert ApiKey.objects.count() == 1
    age(timedelta(days=2))
    remove_old_submissions()
    assert not Submission.objects.exists()
