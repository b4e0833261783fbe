from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.accounts.models import Account
from core.models import Singleton
from enrollment.people.models import Person


class Security(models.TextChoices):
    STARTTLS = "starttls", _("STARTTLS (usually port 587)")
    TLS = "tls", _("TLS (usually port 465)")
    NONE = "none", _("None")


class MailSettings(Singleton):
    host = models.CharField(
        _("SMTP server"), max_length=253, blank=True, help_text=_("Leave it empty, and nothing is sent.")
    )
    port = models.PositiveIntegerField(
        _("port"), default=587, validators=[MinValueValidator(1), MaxValueValidator(65535)]
    )
    security = models.CharField(_("encryption"), max_length=8, choices=Security, default=Security.STARTTLS)
    username = models.CharField(_("user name"), max_length=254, blank=True)
    password = models.CharField(_("password"), max_length=500, blank=True)
    sender = models.EmailField(_("sender's address"), blank=True)

    def __str__(self) -> str:
        return "e-mail settings"

    @classmethod
    def is_on(cls) -> bool:
        return cls.objects.exclude(host="").exists()


class AlertAddress(models.Model):
    """Where an administrator is told of trouble."""

    account = models.OneToOneField(Account, models.CASCADE, related_name="alert_address")
    address = models.EmailField()
    language = models.CharField(max_length=12)

    def __str__(self) -> str:
        return f"alert address {self.pk}"


class Problem(models.TextChoices):
    REFUSED = "refused", _("The server refused the message.")
    BUSY = "busy", _("The server cannot take mail right now.")
    LOGIN = "login", _("The server refused the user name or password.")
    UNREACHABLE = "unreachable", _("The server cannot be reached. Check its name, port and encryption.")
    ENCRYPTION = "encryption", _("Encryption failed, or the server's certificate is not trusted.")
    UNSUPPORTED = "unsupported", _("The server does not offer this encryption, or a way to log in.")
    FORBIDDEN = "forbidden", _("Link-local, multicast and cloud metadata addresses are refused.")
    NO_ADDRESS = "no_address", _("There is no usable address.")
    SWITCHED_OFF = "switched_off", _("No SMTP server is set.")


class MailQuerySet(models.QuerySet["Mail"]):
    def waiting(self) -> "MailQuerySet":
        return self.filter(state=Mail.State.WAITING)

    def failed(self) -> "MailQuerySet":
        return self.filter(state=Mail.State.FAILED)


class Mail(models.Model):
    """One message. Its address is looked up, and its link is made, only as it is sent."""

    class Kind(models.TextChoices):
        ENROLLMENT = "enrollment", _("Enrollment link")
        HOURS = "hours", _("My hours link")
        KIOSK_DOWN = "kiosk", _("Silent kiosk")
        CAMERA_DOWN = "camera", _("Silent camera")
        BACKUP_FAILED = "backup", _("Failed backup")

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        SENT = "sent", _("Sent")
        FAILED = "failed", _("Not sent")

    kind = models.CharField(max_length=10, choices=Kind)
    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="mails")
    account = models.ForeignKey(Account, models.CASCADE, null=True, related_name="+")
    language = models.CharField(max_length=12)
    site_url = models.CharField(max_length=300, blank=True)  # with which its link begins
    detail = models.CharField(max_length=200, blank=True)  # a device's name, or why a backup failed
    made_by = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    state = models.CharField(max_length=7, choices=State, default=State.WAITING, db_index=True)
    tries = models.PositiveSmallIntegerField(default=0)
    problem = models.CharField(max_length=12, choices=Problem, blank=True)
    reply = models.CharField(max_length=200, blank=True)  # the server's own words

    objects = MailQuerySet.as_manager()

    def __str__(self) -> str:
        return f"mail {self.pk}"
