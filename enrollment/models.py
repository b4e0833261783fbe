from datetime import timedelta

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.jobs.queue import Priority
from core.models import OneUseLink, Secret, Singleton
from core.web.problems import explain
from enrollment.consent_wording import DEFAULT_CONSENT_WORDING
from enrollment.people.models import Person

FRONTAL_DEGREES = 25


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
    language = models.CharField(max_length=16, blank=True)  # of the page on which they agreed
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


class Batch(models.Model):
    """Photos of one person that came together."""

    class Source(models.TextChoices):
        CAMERA = "camera"  # a guided capture
        UPLOAD = "upload"  # files chosen on the enrollment page
        API = "api"  # one photo in each batch
        IMPORT = "import"
        OPERATOR = "operator"  # an operator confirmed whom they show, so the review is skipped

    person = models.ForeignKey(Person, models.CASCADE, related_name="batches")
    source = models.CharField(max_length=8, choices=Source)
    created_at = models.DateTimeField(default=timezone.now)
    replaces = models.BooleanField(default=False)  # earlier batches are to go when this one goes live
    receipt = models.OneToOneField(WithdrawalLink, models.SET_NULL, null=True)  # opens its result page

    class Meta:
        indexes = [models.Index(fields=["id"], condition=models.Q(replaces=True), name="batch_replacing")]

    def __str__(self) -> str:
        return f"batch {self.pk}"

    @property
    def priority(self) -> int:
        unattended = {self.Source.API: Priority.NORMAL, self.Source.IMPORT: Priority.BULK}
        return unattended.get(self.Source(self.source), Priority.CAMERA)


class State(models.TextChoices):
    """Where a capture is on its way to the gallery."""

    UPLOADED = "uploaded", _("Pending")
    CUT = "cut", _("Pending")  # has its crop, and waits to be compared with the person's face
    ACCEPTED = "accepted", _("Accepted")  # waits for the retraining
    LIVE = "live", _("In use")
    HELD = "held", _("Held")  # matches someone else who is enrolled
    STRAY = "stray", _("No match")  # keeps its crop until an operator decides
    REJECTED = "rejected", _("Rejected")


PENDING_STATES = (State.UPLOADED, State.CUT)
ACCEPTED_STATES = (State.ACCEPTED, State.LIVE, State.HELD)
REJECTED_STATES = (State.STRAY, State.REJECTED)
ARRIVING_STATES = (State.ACCEPTED, State.HELD)
BUSY_STATES = (*PENDING_STATES, State.ACCEPTED)  # a job will move it on


class CaptureManager(models.Manager["Capture"]):
    def get_queryset(self) -> models.QuerySet["Capture"]:
        return super().get_queryset().defer("upload", "crop")


class Capture(models.Model):
    person = models.ForeignKey(Person, models.CASCADE, related_name="captures")
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="captures")
    created_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=8, choices=State, default=State.UPLOADED)
    problem = models.CharField(max_length=32, blank=True)
    file_name = models.CharField(max_length=200, blank=True)  # only until it is live
    pose = models.SmallIntegerField(null=True)  # which of the eleven poses it fills, in degrees
    yaw = models.FloatField(null=True)  # as measured
    quality = models.FloatField(null=True)
    upload = models.BinaryField(null=True)  # only until the crop is cut
    crop = models.BinaryField(null=True)

    objects = CaptureManager()

    class Meta:
        ordering = ["id"]
        base_manager_name = "objects"
        indexes = [models.Index(fields=["state", "person"], name="capture_state")]

    def __str__(self) -> str:
        return f"capture {self.pk}"

    @property
    def reason(self) -> str | None:
        return explain(self.problem) if self.problem else None

    @property
    def live(self) -> bool:
        return self.state == State.LIVE

    @property
    def frontal(self) -> bool:
        return self.yaw is not None and abs(self.yaw) <= FRONTAL_DEGREES


class Feature(models.Model):
    """A capture as one method sees it. It can always be made again from the crop."""

    capture = models.ForeignKey(Capture, models.CASCADE, related_name="features")
    method = models.CharField(max_length=32)
    sample = models.BinaryField(null=True)  # null where the method's detector does not find the face

    class Meta:
        constraints = [models.UniqueConstraint(fields=["capture", "method"], name="one_feature_per_method")]

    def __str__(self) -> str:
        return f"{self.method} of capture {self.capture_id}"
