"""Working through the queue of messages."""

import time
from contextlib import closing
from datetime import timedelta

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.clock import trust
from core.jobs.queue import NotYet, every, job
from integrations.mail import sending
from integrations.mail.models import Mail, MailSettings
from integrations.mail.smtp import Connection, NotSent

TURN_SECONDS = 2  # more urgent jobs then get the worker
MOST_TRIES = 6
REST_SECONDS = 5 * 60
LOG_LIFETIME = timedelta(days=30)


def _give_up(_argument: None) -> None:
    Mail.objects.waiting().update(state=Mail.State.FAILED)


@job(_("Sending e-mail"), gave_up=_give_up)
def send_waiting_mail() -> None:
    waiting, ends = Mail.objects.waiting(), time.monotonic() + TURN_SECONDS
    with closing(Connection(MailSettings.load())) as connection:
        while mail := waiting.order_by("pk").first():
            try:
                sending.send(mail, connection)
            except NotSent as failure:
                _note(failure, mail)
            if time.monotonic() > ends:
                raise NotYet


def _note(failure: NotSent, mail: Mail) -> None:
    """A failure of the server counts for every waiting message, so a dead server is tried only once."""
    struck = Mail.objects.waiting().filter(pk=mail.pk) if failure.alone else Mail.objects.waiting()
    Mail.objects.filter(pk=mail.pk).update(reply=failure.reply)  # it may quote this one's address
    struck.update(problem=failure.problem, tries=F("tries") + 1)
    if failure.alone or not failure.is_temporary:
        struck.update(state=Mail.State.FAILED)
        return
    struck.filter(tries__gte=MOST_TRIES).update(state=Mail.State.FAILED)
    if struck.exists():
        raise NotYet(REST_SECONDS)


@every(timedelta(days=1), _("Removing old e-mail from the log"))
def remove_old_mail() -> None:
    if trust.is_trusted():
        Mail.objects.filter(created_at__lt=timezone.now() - LOG_LIFETIME).delete()
