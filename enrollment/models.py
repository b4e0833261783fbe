from collections.abc import Sequence
from datetime import timedelta

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.jobs.queue import Priority
from core.models import OneUseLink, Secret, Singleton
from core.web.problems import explain
from enrollment.people.models import Person
from vision.problems import Problem

DEFAULT_CONSENT_WORDING = _(
    "I agree that pictures of my face, and measurements made from them, are stored on this site's own server "
    "to recognise me when I check in. I can withdraw at any time: my face is then removed, and I can check "
    "in with a PIN."
)


class ConsentSettings(Singleton):
    wording = models.TextField(_("consent wording"), max_length=5000, blank=True)

    def __str__(self) -> str:
        return self.wording or str(DEFAULT_CONSENT_WORDING)


class Consent(models.Model):
    class Route(models.TextChoices):
        LINK = "link", _("On screen, through their own link")
        OPERATOR = "operator", _("On screen, at an operator's computer")
        API = "api", _("Stated through the API")
        IMPORT = "import", _("Stated at an import")

    person = models.ForeignKey(Person, models.CASCADE, related_name="consents")
    wording = models.TextField()  # what they agreed to, or the caller's statement of how it was obtained
    route = models.CharField(max_length=16, choices=Route)
    given_at = models.DateTimeField(default=timezone.now)
    withdrawn_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"consent {self.pk}"


class Invitation(OneUseLink):
    lifetime = timedelta(days=14)

    person = models.ForeignKey(Person, models.CASCADE, related_name="invitations")

    def __str__(self) -> str:
        return f"invitation {self.pk}"


class WithdrawalLink(Secret):
    person = models.ForeignKey(Person, models.CASCADE, related_name="withdrawal_links")

    def __str__(self) -> str:
        return f"withdrawal link {self.pk}"


# The API brings photos one at a time, so for this long a later one can change the verdict on an earlier one.
SITTING = timedelta(minutes=10)
KEPT_STRAY = models.Q(problem=Problem.DIFFERENT_PERSON.value, crop__isnull=False)


class CaptureManager(models.Manager["Capture"]):
    def get_queryset(self) -> models.QuerySet["Capture"]:
        return super().get_queryset().defer("upload", "crop")


class Capture(models.Model):
    class Status(models.TextChoices):
        PENDING = "pending", _("Pending")
        ACCEPTED = "accepted", _("Accepted")
        REJECTED = "rejected", _("Rejected")

    person = models.ForeignKey(Person, models.CASCADE, related_name="captures")
    created_at = models.DateTimeField(default=timezone.now)  # the same for all that came together
    replaces = models.BooleanField(default=False)  # once live, it and its batch replace all earlier ones
    vouched = models.BooleanField(default=False)  # by an operator, so it is not judged as a stray
    priority = models.SmallIntegerField()
    status = models.CharField(max_length=8, choices=Status, default=Status.PENDING)
    problem = models.CharField(max_length=32, blank=True)
    live = models.BooleanField(default=False)  # accepted, and in the gallery
    pose = models.SmallIntegerField(null=True)  # the one of the eleven that it fills
    yaw = models.FloatField(null=True)  # as measured
    quality = models.FloatField(null=True)
    upload = models.BinaryField(null=True)  # only until the crop is cut
    crop = models.BinaryField(null=True)

    objects = CaptureManager()

    class Meta:
        ordering = ["id"]
        base_manager_name = "objects"
        indexes = [models.Index(fields=["created_at"], condition=KEPT_STRAY, name="capture_kept_stray")]

    def __str__(self) -> str:
        return f"capture {self.pk}"

    @property
    def reason(self) -> str | None:
        return explain(self.problem) if self.problem else None

    @property
    def came_singly(self) -> bool:
        """Through the API: the camera and imports bring a person's photos together."""
        return self.priority == Priority.NORMAL and not self.replaces

    @property
    def in_sitting(self) -> bool:
        return self.came_singly and timezone.now() - self.created_at < SITTING


def not_replaced(captures: Sequence[Capture]) -> list[Capture]:
    """Of one person's captures, those that no enrollment that has yet to go live replaces."""
    since = max((c.created_at for c in captures if c.replaces and not c.live), default=None)
    return [capture for capture in captures if since is None or capture.created_at >= since]


class Feature(models.Model):
    """A capture as one method sees it. It can always be made again from the crop."""

    capture = models.ForeignKey(Capture, models.CASCADE, related_name="features")
    method = models.CharField(max_length=32)
    sample = models.BinaryField(null=True)  # null where the method's detector does not find the face

    class Meta:
        constraints = [models.UniqueConstraint(fields=["capture", "method"], name="one_feature_per_method")]

    def __str__(self) -> str:
        return f"{self.method} of capture {self.capture_id}"
