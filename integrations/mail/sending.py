"""Writing and sending one queued message."""

from django.db import transaction
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from attendance.my_hours import links
from core.models import Site
from core.tokens import new_token
from enrollment.people import changes
from enrollment.people.models import Person
from integrations.mail import audience, letters
from integrations.mail.models import Mail, Problem
from integrations.mail.smtp import Connection, NotSent


def send(mail: Mail, connection: Connection) -> None:
    """It drops a message that is no longer due, as when the person has enrolled or been deactivated."""
    row = Mail.objects.filter(pk=mail.pk)
    with translation.override(mail.language):
        sent = _send_link(mail, connection) if mail.person_id else _send_alert(mail, connection)
    if sent:
        row.update(state=Mail.State.SENT, problem="", reply="")
    else:
        row.delete()


def _send_link(mail: Mail, connection: Connection) -> bool:
    """The link is stored once the server has taken it, so a refusal leaves their earlier one working."""
    if not (person := audience.eligible(Person.objects.filter(mails=mail), mail.kind).first()):
        return False
    if not person.email:
        raise NotSent(Problem.NO_ADDRESS, alone=True)
    token, enrolling = new_token(), mail.kind == Mail.Kind.ENROLLMENT
    path = reverse("enroll-by-link", args=[token]) if enrolling else links.path(token)
    write = letters.enrollment if enrolling else letters.hours
    url = f"{mail.site_url}{path}?language={mail.language}"
    connection.send(person.email, *write(Site.load().name, person.name, url))
    with transaction.atomic():
        if Person.objects.locked(person.pk):
            store = changes.invite if enrolling else links.replace
            store(person, actor=mail.made_by, token=token)
    return True


def _send_alert(mail: Mail, connection: Connection) -> bool:
    if not (to := audience.administrators().filter(account=mail.account_id).first()):
        return False
    site = Site.load()
    subjects: dict[str, str] = {
        Mail.Kind.KIOSK_DOWN: _("%(site)s: the kiosk %(detail)s is silent or has lost its camera"),
        Mail.Kind.CAMERA_DOWN: _("%(site)s: the camera %(detail)s sends no pictures"),
        Mail.Kind.BACKUP_FAILED: _("%(site)s: the nightly backup failed (%(detail)s)"),
    }
    subject = subjects[mail.kind] % {"site": site.name, "detail": mail.detail}
    noticed = date_format(timezone.localtime(mail.created_at, site.zone), "SHORT_DATETIME_FORMAT")
    more = _("This was noticed at %(time)s. You are told once, and again only after it has worked.")
    paragraphs = [subject, more % {"time": noticed}, mail.site_url and mail.site_url + reverse("attention")]
    connection.send(to.address, subject, "\n\n".join(filter(None, paragraphs)) + "\n")
    return True
