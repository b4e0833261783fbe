"""Putting messages in the queue. With no SMTP server set, nothing enters it."""

from django.db import transaction
from django.utils.translation import gettext as _

from core.accounts import audit
from core.jobs.queue import Priority, enqueue
from core.web.errors import Refusal
from core.web.links import last_address
from core.web.reach import public_url
from enrollment.people.models import PersonQuerySet
from integrations.mail import audience
from integrations.mail.models import Mail, MailQuerySet, MailSettings
from integrations.mail.tasks import send_waiting_mail


@transaction.atomic
def send_links(people: PersonQuerySet, kind: str, language: str, site_url: str, actor: object) -> int:
    """Returns how many were queued. It skips people whose message still waits, and replaces failed ones."""
    _require_server()
    same = Mail.objects.filter(kind=kind)
    chosen = audience.eligible(people, kind).exclude(email="").exclude(pk__in=same.waiting().values("person"))
    same.failed().filter(person__in=chosen).delete()
    shared = {"kind": kind, "language": language, "site_url": site_url, "made_by": audit.name_of(actor)}
    made = Mail.objects.bulk_create(
        Mail(person_id=pk, **shared) for pk in chosen.values_list("pk", flat=True)
    )
    if made:
        audit.record(actor, audit.Action.SENT_MAIL, detail=f"{len(made)} {kind} links")
        _wake()
    return len(made)


@transaction.atomic
def alert(kind: str, detail: str) -> None:
    if not MailSettings.is_on():
        return
    shared = {"kind": kind, "detail": detail[:200], "site_url": public_url() or last_address()}
    Mail.objects.bulk_create(
        Mail(account_id=to.account_id, language=to.language, **shared) for to in audience.administrators()
    )
    _wake()


@transaction.atomic
def retry(mails: MailQuerySet) -> int:
    _require_server()
    count = mails.failed().update(state=Mail.State.WAITING, tries=0, problem="", reply="")
    _wake()
    return count


def _require_server() -> None:
    """It also locks the settings, so that two operators who send at once cannot queue a message twice."""
    if not MailSettings.objects.select_for_update().exclude(host="").first():
        raise Refusal("mail_off", _("No SMTP server is set."), 409)


def _wake() -> None:
    enqueue(send_waiting_mail, priority=Priority.BACKGROUND)
