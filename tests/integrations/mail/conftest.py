import email
import email.policy
import re

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from core.jobs.runner import run_next
from integrations.mail.models import MailSettings
from tests.running import free_port

SMTP_PASSWORD = "post horn 77"


class Mailbox:
    """A real SMTP server on loopback. It gives the addresses in `refusals` that reply."""

    def __init__(self, **options):
        self.messages, self.refusals, self.logins, self.port = [], {}, [], free_port()
        self.controller = Controller(
            self, "127.0.0.1", self.port, ready_timeout=60, authenticator=self.log_in, **options
        )

    def log_in(self, server, session, envelope, mechanism, credentials):
        self.logins.append(credentials.password.decode())
        return AuthResult(success=self.logins[-1] == SMTP_PASSWORD, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refusals:
            return self.refusals[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    @property
    def settings(self):
        return {"host": "127.0.0.1", "port": self.port, "security": "none", "sender": "door@example.org"}

    @property
    def recipients(self):
        return sorted(message["To"] for message in self.messages)

    def last_link(self):
        return re.search(r"http\S+", self.messages[-1].get_content())[0]


@pytest.fixture
def new_mailbox():
    started = []

    def make(**options):
        (made := Mailbox(**options)).controller.start()
        started.append(made)
        return made

    yield make
    for one in started:
        one.controller.stop()


@pytest.fixture
def mailbox(db, new_mailbox):
    """The site sends to it."""
    MailSettings.change(**(made := new_mailbox()).settings)
    return made


def work():
    while run_next():
        pass
