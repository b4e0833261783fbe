from datetime import timedelta

import pytest
from django.apps import apps
from django.utils import timezone

from core.accounts.models import Account
from core.accounts.permissions import Role
from core.backup.models import BackupSettings
from core.backup.tasks import back_up_nightly
from core.jobs.queue import due_in
from core.models import Job, Site
from devices.health import report_changes
from devices.kiosks.models import Kiosk
from enrollment import erasure
from enrollment.people.models import Person
from integrations.mail import tasks
from integrations.mail.models import AlertAddress, Mail, MailSettings
from tests.groups import group_of
from tests.integrations.mail.conftest import work
from tests.running import free_port


def person(name, **fields):
    return Person.objects.create(**{"name": name, "email": f"{name.lower()}@example.org"} | fields)


def send(client, kind, query="", **more):
    return client.post(f"/people/mail{query}", {"kind": kind, "language": "en", **more}, follow=True)


def everything_stored():
    return str([list(model._base_manager.values()) for model in apps.get_models()])


def silence_a_kiosk():
    Kiosk.objects.get_or_create(name="Gate", paired=True)
    Kiosk.objects.update(last_seen_at=timezone.now() - timedelta(hours=1))
    report_changes()


def test_nothing_is_sent_by_default(administrator):
    person("Ann")
    AlertAddress.objects.create(account=Account.objects.get(), address="root@example.org", language="en")
    silence_a_kiosk()
    assert send(administrator, "hours").status_code == 409
    assert not Mail.objects.exists()


def test_a_group_gets_its_enrollment_links_once(operator, client, mailbox):
    Site.change(name='Škola, "Nord"\nBcc: other@example.org')
    members = [person("Ann"), person("Enrolled", enrolled_at=timezone.now()), person("Unknown", email="")]
    query = f"?group={group_of('Class', *members).pk}"
    person("Elsewhere")

    for expected in ("1 e-mail is", "0 e-mails are"):
        assert expected in send(operator, "enrollment", query, language="es").text
    work()
    assert "0 e-mails are" in send(operator, "enrollment", query).text

    [message] = mailbox.messages
    assert (message["To"], message["Bcc"]) == ("ann@example.org", None)
    assert [address.addr_spec for address in message["From"].addresses] == ["door@example.org"]
    page = client.get(mailbox.last_link())
    assert ("Ann" in page.text, page["Content-Language"]) == (True, "es")
    assert mailbox.last_link().rpartition("/")[2].partition("?")[0] not in everything_stored()


def test_a_refusal_is_shown_spares_the_old_link_and_can_be_retried(operator, client, mailbox):
    ann = person("Ann")
    send(operator, "hours")
    work()
    old = mailbox.last_link()
    person("Ben")
    mailbox.refusals[ann.email] = "550 No such user"

    send(operator, "hours", replace="on")
    work()

    assert mailbox.messages[-1]["To"] == "ben@example.org"
    assert "550 No such user" in operator.get("/people/mail").text
    assert "1 e-mail was not sent" in operator.get("/attention").text
    assert client.get(old).status_code == 200
    Person.objects.filter(pk=ann.pk).update(email="anne@example.org")
    operator.post("/people/mail/failed", {"retry": Mail.objects.failed().get().pk})
    work()
    assert mailbox.messages[-1]["To"] == "anne@example.org"
    assert (client.get(old).status_code, client.get(mailbox.last_link()).status_code) == (404, 200)


def test_an_unreachable_server_is_tried_again_until_it_is_given_up(operator, mailbox):
    person("Ann"), person("Ben")
    MailSettings.change(port=free_port())
    send(operator, "hours")
    for _ in range(tasks.MOST_TRIES):
        assert Mail.objects.waiting().count() == 2
        Job.objects.update(**due_in())
        work()
        assert "cannot be reached" in operator.get("/people/mail").text
    assert (Mail.objects.failed().count(), Job.objects.count()) == (2, 0)

    MailSettings.change(port=mailbox.port)
    operator.post("/people/mail/failed")
    work()
    assert mailbox.recipients == ["ann@example.org", "ben@example.org"]


@pytest.mark.parametrize("reply", ["550 ann@example.org is unknown", "421 No time for ann@example.org", None])
def test_an_address_is_erased_with_its_person(operator, mailbox, reply):
    ann, _ben = person("Ann"), person("Ben")
    mailbox.refusals[ann.email] = reply
    send(operator, "hours")
    if reply:
        work()

    erasure.erase(ann, "tests")

    assert "ann@" not in everything_stored()
    Job.objects.filter(task="send_waiting_mail").update(**due_in())
    work()
    assert mailbox.recipients == ["ben@example.org"]


def test_a_limited_operator_reaches_only_their_own_groups(administrator, operator, mailbox):
    own, other = group_of("Own", person("Ann")), group_of("Other", person("Ben"))
    Account.objects.get(username="operator").limit_to([own])
    mailbox.refusals["ben@example.org"] = "550 No"
    send(operator, "hours", f"?group={other.pk}")
    assert not Mail.objects.exists()
    send(operator, "hours")
    assert Mail.objects.get().person.name == "Ann"
    send(administrator, "hours")
    work()
    assert "Ben" not in operator.post("/people/mail/failed", {"dismiss": ""}, follow=True).text
    assert Mail.objects.failed().exists()


def test_administrators_are_told_once_of_each_trouble(administrator, operator, mailbox, tmp_path):
    me, former = Account.objects.get(role=Role.ADMINISTRATOR), Account.objects.get(role=Role.OPERATOR)
    AlertAddress.objects.create(account=former, address="former@example.org", language="en")
    administrator.post("/settings/mail", mailbox.settings | {f"address_{me.pk}": "root@example.org"})
    BackupSettings.change(folder=str(tmp_path / "unplugged"))

    for _ in range(2):
        silence_a_kiosk()
        back_up_nightly()
        work()
    Kiosk.objects.update(last_seen_at=timezone.now())
    report_changes()
    silence_a_kiosk()
    work()

    silent = "Facesite: the kiosk Gate is silent or has lost its camera"
    failed = "Facesite: the nightly backup failed (No such file or directory)"
    assert [message["Subject"] for message in mailbox.messages] == [silent, failed, silent]
    assert set(mailbox.recipients) == {"root@example.org"}
    assert "Silent kiosk" not in operator.get("/people/mail").text
