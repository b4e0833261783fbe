"""Who changed, exported or erased what."""

from collections.abc import Iterable

from django.db import models
from django.utils.translation import gettext_lazy as _

from core.accounts.models import AuditEntry

COMMAND_LINE = "command line"


class Action(models.TextChoices):
    ADDED_PERSON = "added_person", _("Added a person")
    CHANGED_PERSON = "changed_person", _("Changed a person")
    DEACTIVATED_PERSON = "deactivated_person", _("Deactivated a person")
    REACTIVATED_PERSON = "reactivated_person", _("Reactivated a person")
    MERGED_PEOPLE = "merged_people", _("Merged two people")
    CONFIRMED_FACE = "confirmed_face", _("Confirmed a held face")
    CHANGED_CAPTURES = "changed_captures", _("Changed a person's captures")
    INVITED_PERSON = "invited_person", _("Made an enrollment link")
    WITHDREW_CONSENT = "withdrew_consent", _("Withdrew consent")
    EXPIRED_FACE = "expired_face", _("Removed an unused face")
    ERASED_PERSON = "erased_person", _("Erased a person")
    IMPORTED_PEOPLE = "imported_people", _("Imported people")
    CHANGED_GROUP = "changed_group", _("Changed a group")
    MARKED_RESULT = "marked_result", _("Marked a recognition")
    CHANGED_CHECK_IN = "changed_check_in", _("Changed a check-in")
    CHANGED_SCHEDULE = "changed_schedule", _("Changed expected days")
    CHANGED_PAY_RULES = "changed_pay_rules", _("Changed pay rules")
    CLOSED_PERIOD = "closed_period", _("Closed a period")
    REOPENED_PERIOD = "reopened_period", _("Reopened a period")
    DECIDED_REQUEST = "decided_request", _("Decided a request")
    SENT_MAIL = "sent_mail", _("Sent e-mail")
    CHANGED_PIN = "changed_pin", _("Changed a PIN")
    CHANGED_KIOSK = "changed_kiosk", _("Changed a kiosk")
    CHANGED_CAMERA = "changed_camera", _("Changed a camera")
    CHANGED_KEY = "changed_key", _("Changed an API key")
    CHANGED_WEBHOOK = "changed_webhook", _("Changed a webhook")
    CHANGED_ACCOUNT = "changed_account", _("Changed an account")
    CHANGED_SETTINGS = "changed_settings", _("Changed settings")
    EXPORTED = "exported", _("Exported")


def name_of(actor: object) -> str:
    """An account, a key or a label, as it is stored wherever a row says who made it."""
    return str(actor)[:200]


def record(actor: object, action: Action, person_id: int | None = None, detail: str = "") -> None:
    """Add an audit entry.

    `actor` is an account, a key or a label such as "command line". Entries outlive an erasure, so `detail`
    must never hold a person's name or reference.
    """
    record_for_each(actor, action, [person_id], detail)


def record_for_each(
    actor: object, action: Action, person_ids: Iterable[int | None], detail: str = ""
) -> None:
    AuditEntry.objects.bulk_create(
        AuditEntry(actor=name_of(actor), action=action, person_id=pk, detail=detail[:200])
        for pk in person_ids
    )
