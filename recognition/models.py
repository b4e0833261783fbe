import secrets

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.accounts.limits import is_limited
from core.models import Singleton
from core.web.problems import explain
from enrollment.people.models import Person
from vision.decisions import Outcome
from vision.thresholds import Strictness


def new_stamp() -> str:
    """Random, not counted, so that a restored or rolled-back database never reuses one."""
    return secrets.token_hex(8)


class GalleryState(Singleton):
    """The one small row that every search reads."""

    method = models.CharField(max_length=32, blank=True)  # the live one; blank before the first training
    version = models.CharField(max_length=16, blank=True)  # of the StoredGallery
    revision = models.CharField(max_length=16, default=new_stamp)  # changes when someone is hidden or shown
    trained_at = models.DateTimeField(null=True)
    untrainable = models.CharField(max_length=32, blank=True)  # a method that had too few captures
    strictness = models.CharField(max_length=16, default=Strictness.BALANCED.value)
    custom_threshold = models.FloatField(null=True)  # for the live method; a switch clears it
    keep_unknown_faces = models.BooleanField(
        _("keep the faces of unknown people in the history"), default=False
    )

    def __str__(self) -> str:
        return f"{self.method} {self.version}"


class StoredGallery(models.Model):
    version = models.CharField(max_length=16, primary_key=True)
    packed = models.BinaryField()

    def __str__(self) -> str:
        return self.version


class GalleryChange(models.Model):
    """A person whose entry in the gallery is out of date. With no person, all of it is."""

    class Reason(models.TextChoices):
        ARRIVAL = "arrival"
        REMOVAL = "removal"  # the stored gallery holds what must be scrubbed
        REBUILD = "rebuild"

    person_id = models.BigIntegerField(null=True)
    reason = models.CharField(max_length=8, choices=Reason)
    priority = models.SmallIntegerField()
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"change of {self.person_id}"


class Recognition(models.Model):
    """One face in the history, for as long as it stayed in view."""

    class Source(models.TextChoices):
        KIOSK = "kiosk", _("Kiosk")
        PAGE = "page", _("Recognition page")
        API = "api", _("API")
        COMMAND = "command", _("Command line")
        CAMERA = "camera", _("Door camera")

    class Result(models.TextChoices):
        RECOGNISED = Outcome.RECOGNISED.value, _("Recognised")
        UNKNOWN = Outcome.UNKNOWN.value, _("Unknown")
        NOT_SURE = Outcome.NOT_SURE.value, _("Not sure")
        UNUSABLE = Outcome.UNUSABLE.value, _("Cannot judge")
        REFUSED = "refused", _("Failed the head turn")

    at = models.DateTimeField(default=timezone.now, db_index=True)
    last_seen_at = models.DateTimeField(default=timezone.now)
    source = models.CharField(max_length=8, choices=Source)
    source_name = models.CharField(max_length=200, blank=True)  # the kiosk, camera, account or key
    stream = models.CharField(max_length=200, blank=True)  # a live stream's name, or a video's
    # With no constraint, a video can be removed while its job adds an entry. Its id is never used again.
    video = models.ForeignKey(
        "Video", models.DO_NOTHING, null=True, related_name="entries", db_index=False, db_constraint=False
    )
    start = models.FloatField(null=True)  # seconds into a video
    end = models.FloatField(null=True)
    method = models.CharField(max_length=32)
    result = models.CharField(max_length=16, choices=Result)
    problem = models.CharField(max_length=32, blank=True)
    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="recognitions", db_index=False)
    nearest = models.ForeignKey(Person, models.CASCADE, null=True, related_name="near_misses")  # if unnamed
    distance = models.FloatField(null=True)
    threshold = models.FloatField()
    yaw = models.FloatField(null=True)
    box = models.JSONField(null=True)
    marked_wrong = models.BooleanField(default=False)
    crop = models.BinaryField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["person", "at"]),
            models.Index(fields=["result", "at"]),
            models.Index(fields=["source", "at"]),
            models.Index(fields=["at"], condition=models.Q(marked_wrong=True), name="recognition_wrong"),
            models.Index(fields=["stream", "last_seen_at"], name="recognition_stream"),
            models.Index(fields=["video"], condition=models.Q(video__isnull=False), name="recognition_clip"),
        ]

    def __str__(self) -> str:
        return f"recognition {self.pk}"

    @property
    def reason(self) -> str:
        return explain(self.problem)

    def stream_for(self, caller: object) -> str:
        """A file may be named after people whom a limited caller must not meet."""
        return "" if self.start is not None and is_limited(caller) else self.stream

    @staticmethod
    def stream_in_query(caller: object) -> models.F | models.Case:
        """`stream_for` as a query expression, for a download."""
        if not is_limited(caller):
            return models.F("stream")
        return models.Case(models.When(start=None, then="stream"), default=models.Value(""))


class Video(models.Model):
    """An upload that a job reads. Its visits are entries of the history."""

    class State(models.TextChoices):
        WAITING = "waiting"
        READING = "reading"
        DONE = "done"
        FAILED = "failed"

    PENDING = (State.WAITING, State.READING)

    created_at = models.DateTimeField(default=timezone.now)
    name = models.CharField(max_length=200, blank=True)
    source = models.CharField(max_length=8, choices=Recognition.Source)
    source_name = models.CharField(max_length=200)
    sender = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField()  # in bytes
    state = models.CharField(max_length=8, choices=State, default=State.WAITING)
    problem = models.CharField(max_length=32, blank=True)
    duration = models.FloatField(null=True)  # in seconds; not every file says
    position = models.FloatField(default=0)  # how far it has been read

    def __str__(self) -> str:
        return f"video {self.pk}"

    @property
    def reason(self) -> str:
        return explain(self.problem)

    @property
    def is_pending(self) -> bool:
        return self.state in self.PENDING


class VideoPiece(models.Model):
    """A part of the file, until it has been read. It is here because workers share no disk."""

    backed_up = False

    video = models.ForeignKey(Video, models.CASCADE, related_name="pieces", db_index=False)
    number = models.PositiveIntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["video", "number"], name="recognition_one_piece")]

    def __str__(self) -> str:
        return f"piece {self.number} of video {self.video_id}"
