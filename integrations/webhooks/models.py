import secrets
from base64 import b64encode
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from enrollment.people.models import Person
from integrations.webhooks.addresses import validate_url


class Event(models.TextChoices):
    CHECKED_IN = "person.checked_in", _("Someone checks in")
    CHECKED_OUT = "person.checked_out", _("Someone checks out")
    VOIDED = "check_in.voided", _("A check-in or check-out is undone or corrected")
    ENROLLED = "person.enrolled", _("Someone completes their enrollment")
    RECOGNISED = "person.recognised", _("Someone is recognised")
    UNKNOWN_FACE = "face.unknown", _("An unknown face is seen")
    DEVICE_DOWN = "device.down", _("A kiosk or camera stops working")
    DEVICE_UP = "device.up", _("A kiosk or camera works again")


# What a new webhook is offered. The others are frequent, or tell of passers-by, so they must be asked for.
USUAL_EVENTS = [Event.CHECKED_IN, Event.CHECKED_OUT, Event.VOIDED, Event.ENROLLED]


class Failure(models.TextChoices):
    REFUSED_ADDRESS = "refused_address", _("The address is link-local, or otherwise refused")
    UNKNOWN_HOST = "unknown_host", _("The host name was not found")
    NO_CONNECTION = "no_connection", _("The connection failed")
    CERTIFICATE = "certificate", _("TLS failed, or the certificate is not trusted")
    TIMEOUT = "timeout", _("No reply in time")
    NOT_HTTP = "not_http", _("The reply was not HTTP")


TEST_EVENT = "webhook.test"
_ENCODER = DjangoJSONEncoder(separators=(",", ":"))


def new_secret() -> str:
    return f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"


def new_message_id() -> str:
    return f"msg_{secrets.token_hex(16)}"


class HttpWebhooks(models.Manager["Webhook"]):
    def get_queryset(self) -> models.QuerySet["Webhook"]:
        return super().get_queryset().filter(carrier="")


class Webhook(models.Model):
    """A subscriber to events. One with a `carrier`, such as the MQTT broker, has no address or page here."""

    url = models.CharField(_("address"), max_length=2000, validators=[validate_url])
    events = models.JSONField(default=list)
    active = models.BooleanField(_("send events"), default=True)
    secret = models.CharField(max_length=64, default=new_secret, editable=False)  # needed whole, to sign
    rests_until = models.DateTimeField(default=timezone.now, editable=False)
    gone = models.BooleanField(default=False, editable=False)  # a 410 switched it off, and nobody has looked
    # The name of a job that takes all its waiting deliveries, in place of one POST for each.
    carrier = models.CharField(max_length=120, blank=True, editable=False)

    with_carried = models.Manager()  # first, so that Django's own tools see every row
    objects = HttpWebhooks()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"webhook {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("webhook", args=[self.pk])


class DeliveryQuerySet(models.QuerySet["Delivery"]):
    def lost(self) -> "DeliveryQuerySet":
        """The latest delivery of each event that failed, has never arrived and is not being sent again."""
        same = Delivery.objects.filter(message_id=models.OuterRef("message_id"))
        settled = same.filter(models.Q(id__gt=models.OuterRef("id")) | ~models.Q(state=Delivery.State.FAILED))
        return self.filter(~models.Exists(settled), state=Delivery.State.FAILED).exclude(event=TEST_EVENT)


class Delivery(models.Model):
    """One event for one webhook. Sending it again adds another. The name is looked up as it is sent."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        DELIVERED = "delivered", _("Delivered")
        FAILED = "failed", _("Failed")

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    message_id = models.CharField(max_length=40, default=new_message_id, db_index=True)
    event = models.CharField(max_length=32)
    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="webhook_deliveries")
    details = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    state = models.CharField(max_length=16, choices=State, default=State.WAITING)
    tries = models.SmallIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)
    tried_at = models.DateTimeField(null=True)
    status = models.SmallIntegerField(null=True)  # of the last reply
    failure = models.CharField(max_length=16, choices=Failure, blank=True)  # why there was none

    objects = DeliveryQuerySet.as_manager()

    def __str__(self) -> str:
        return self.message_id

    @property
    def message(self) -> dict[str, Any]:
        data = dict(self.details)
        if person := self.person:
            data["person"] = describe(person)
        return {"type": self.event, "timestamp": self.created_at, "data": data}


def describe(person: Person) -> dict[str, Any]:
    return {"id": person.pk, "name": person.name, "reference": person.reference}


def as_json(message: dict[str, Any]) -> str:
    return _ENCODER.encode(message)
