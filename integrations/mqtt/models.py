from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from attendance.models import Device

# What Home Assistant allows in a node's id. It leaves out MQTT's wildcards and separators too.
one_level = RegexValidator(r"\A[A-Za-z0-9_-]+\Z", _("Use only the letters A to Z, digits, - and _."))


class Problem(models.TextChoices):
    UNREACHABLE = "unreachable", _("The broker cannot be reached. Check its name, its port and TLS.")
    LOGIN = "login", _("The broker refused the user name or password.")
    ENCRYPTION = "encryption", _("TLS failed. Check that this is the broker's port for TLS.")
    CERTIFICATE = "certificate", _("The broker's certificate is not trusted, or is for another name.")
    VERSION = "version", _("The broker does not speak MQTT 5.")
    REFUSED = (
        "refused",
        _("The broker refused a message. Let this user write to the topics of both prefixes."),
    )
    FORBIDDEN = "forbidden", _("Link-local, multicast and cloud metadata addresses are refused.")
    NEEDS_TLS = "needs_tls", _("A broker outside your own network needs TLS.")


class Broker(models.Model):
    """At most one is in use. A replaced or removed one stays as `retired` until its topics are cleared."""

    # A change to any of these leaves retained topics behind.
    WHEREABOUTS = ("host", "port", "prefix", "discovery_prefix")

    host = models.CharField(_("host name or IP address"), max_length=253)
    port = models.PositiveIntegerField(
        _("port"),
        default=8883,
        validators=[MinValueValidator(1), MaxValueValidator(65535)],
        help_text=_("Usually 8883 with TLS, and 1883 without."),
    )
    tls = models.BooleanField(_("encrypt with TLS"), default=True)
    authority = models.TextField(
        _("your own certificate authority"),
        max_length=20_000,
        blank=True,
        help_text=_("If no public authority signed the broker's certificate, paste the text of ca.crt."),
    )
    username = models.CharField(_("user name"), max_length=254, blank=True)
    password = models.CharField(_("password"), max_length=500, blank=True)
    prefix = models.CharField(
        _("topic prefix"),
        max_length=64,
        default="facesite",
        validators=[one_level],
        help_text=_("Each site on one broker needs its own."),
    )
    discovery_prefix = models.CharField(
        _("Home Assistant's discovery prefix"),
        max_length=64,
        default="homeassistant",
        blank=True,
        validators=[one_level],
        help_text=_("Leave it empty if you do not use Home Assistant."),
    )

    retired = models.BooleanField(default=False, editable=False)
    problem = models.CharField(max_length=12, choices=Problem, blank=True, editable=False)  # of the last try
    tried_at = models.DateTimeField(null=True, editable=False)
    compared_at = models.DateTimeField(null=True, editable=False)  # when we last read what it retains

    def __str__(self) -> str:
        return f"broker {self.pk}"

    @classmethod
    def in_use(cls) -> "Broker | None":
        return cls.objects.filter(retired=False).first()


class Retained(models.Model):
    """A topic on which a broker may retain a message of ours. It holds only ids, and outlives an erasure."""

    LONGEST = 255

    broker = models.ForeignKey(Broker, models.CASCADE, related_name="retained", db_index=False)
    topic = models.CharField(max_length=LONGEST)
    digest = models.CharField(max_length=64, blank=True)  # of the payload; empty while that is uncertain

    class Meta:
        constraints = [models.UniqueConstraint(fields=["broker", "topic"], name="retained_topic")]

    def __str__(self) -> str:
        return self.topic


class LastSeen(models.Model):
    """A camera's last recognition. If that is erased, the camera has no last person: going back to the one
    before would look like a new visit."""

    device = models.OneToOneField(Device, models.CASCADE, related_name="+")
    recognition_id = models.BigIntegerField()  # no foreign key, which would slow down pruning the history

    def __str__(self) -> str:
        return f"last seen by device {self.device_id}"
