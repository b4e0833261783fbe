import ssl

import pytest
import trustme

from core import address_guard
from integrations.mail.models import MailSettings
from tests.integrations.mail.conftest import SMTP_PASSWORD

LOGIN = {"username": "door", "password": SMTP_PASSWORD}


def save_and_test(client, fields):
    return client.post("/settings/mail", fields | {"test": ""}, follow=True).text


@pytest.mark.parametrize(("security", "option"), [("starttls", "tls_context"), ("tls", "ssl_context")])
def test_the_password_goes_only_to_a_trusted_server_and_is_never_shown(
    administrator, new_mailbox, monkeypatch, caplog, security, option
):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    mailbox = new_mailbox(**{option: context}, auth_require_tls=False)
    fields = mailbox.settings | LOGIN | {"security": security}

    pages = [save_and_test(administrator, fields)]
    assert ("not trusted" in pages[-1], mailbox.logins) == (True, [])

    with authority.cert_pem.tempfile() as trusted:
        monkeypatch.setenv("SSL_CERT_FILE", trusted)
        pages.append(save_and_test(administrator, fields | {"password": ""}))
        assert ("took a test message" in pages[-1], mailbox.recipients) == (True, ["door@example.org"])
        pages.append(save_and_test(administrator, fields | {"password": "", "host": "localhost"}))
        assert "Type the password" in pages[-1]
        pages.append(save_and_test(administrator, fields | {"port": 0}))
        assert "refused the user name or password" in save_and_test(
            administrator, fields | {"password": "no"}
        )

    own_log = [record.getMessage() for record in caplog.records if record.name != "mail.log"]
    assert SMTP_PASSWORD not in "".join(pages + own_log)
    administrator.post("/settings/mail", fields | {"host": ""})
    assert MailSettings.load().password == ""


def test_a_server_without_encryption_gets_no_password(administrator, mailbox):
    page = save_and_test(administrator, mailbox.settings | LOGIN | {"security": "starttls"})
    assert ("does not offer" in page, mailbox.logins, mailbox.messages) == (True, [], [])


def test_the_address_guard_is_asked(administrator, mailbox, monkeypatch):
    monkeypatch.setattr(address_guard, "all_permitted", lambda addresses: "127.0.0.1" not in addresses)
    assert "addresses are refused" in save_and_test(administrator, mailbox.settings)
    assert not mailbox.messages


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"host": "smtp://localhost"}, "name alone"),
        ({"host": "localhost:25"}, "name alone"),
        ({"host": "a..b"}, "name alone"),
        ({"sender": ""}, "come from"),
        (LOGIN | {"host": "mail.invalid"}, "only with encryption"),
        (LOGIN | {"password": "schön"}, "ASCII"),
    ],
)
def test_settings_that_cannot_work_are_not_saved(administrator, change, error):
    fields = {"host": "localhost", "port": 25, "security": "none", "sender": "door@example.org"}
    assert error in administrator.post("/settings/mail", fields | change).text
    assert not MailSettings.is_on()
