from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone

from core.storage.steps import in_steps
from enrollment.importing.text import MAX_NAME, name_key
from enrollment.models import Capture
from enrollment.people.models import Person

FILES_AT_ONCE = 20
ACCENTED_NAMES = 8


def delete_in_steps(rows: models.QuerySet[Any], size: int = 500) -> None:
    ids = list(rows.values_list("pk", flat=True))
    in_steps(lambda some: rows.model.objects.filter(pk__in=some).delete(), ids, size)


class Import(models.Model):
    """It lives from the upload until its report is closed, or until it has been left alone for an hour."""

    class State(models.TextChoices):
        RECEIVING = "receiving"
        CHECKING = "checking"  # the worker is scaling the photos down
        PREVIEW = "preview"
        CONFIRMED = "confirmed"
        WRITING = "writing"
        ENROLLING = "enrolling"  # all is written, and the captures are being processed
        DONE = "done"

    state = models.CharField(max_length=16, choices=State, default=State.RECEIVING)
    touched_at = models.DateTimeField(default=timezone.now)
    ignored_columns = models.JSONField(default=list)
    layout = models.JSONField(null=True)  # of a roster: the `Layout` to store if it is confirmed
    consent = models.TextField()
    actor = models.CharField(max_length=200)
    totals = models.JSONField(default=dict)  # once done, when the entries that went well are deleted

    def __str__(self) -> str:
        return f"import {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("one-import", args=[self.pk])

    def move(self, state: str, **fields: Any) -> bool:
        """Changes its state. False if it was cancelled, or another process changed the state first."""
        row = Import.objects.filter(pk=self.pk, state=self.state)
        moved = row.update(state=state, touched_at=timezone.now(), **fields)
        if moved:
            self.refresh_from_db()
        return bool(moved)

    def discard(self) -> None:
        Import.objects.filter(pk=self.pk).update(state=self.State.RECEIVING)  # which no job works on
        delete_in_steps(Picture.objects.filter(photo__entry__batch=self), FILES_AT_ONCE)
        delete_in_steps(Photo.objects.filter(entry__batch=self))
        delete_in_steps(self.entries.all())
        self.delete()


class RosterFile(models.Model):
    """A roster as it was uploaded, so that its preview can read it again with other columns."""

    batch = models.OneToOneField(Import, models.CASCADE, primary_key=True, related_name="roster")
    file = models.BinaryField()
    encoding = models.CharField(max_length=20)
    has_header = models.BooleanField()
    headings = models.JSONField()
    fields = models.JSONField()  # for each heading
    sample = models.JSONField()
    doubt = models.TextField()

    def __str__(self) -> str:
        return f"roster of import {self.pk}"

    @property
    def accented_names(self) -> list[str]:
        """For each letter beyond ASCII, the first name that has it. They show if the encoding is right."""
        by_letter: dict[str, str] = {}
        for name in self.batch.entries.order_by("id").values_list("name", flat=True):
            for letter in "" if name.isascii() else name:
                by_letter.setdefault(letter, name)
        names = (name for letter, name in by_letter.items() if not letter.isascii())
        return list(dict.fromkeys(names))[:ACCENTED_NAMES]


class Layout(models.Model):
    """The headings of a roster that was imported, and the field that the user chose for each, if they did."""

    digest = models.CharField(max_length=64, unique=True)  # see `Header.layout`
    fields = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"layout {self.pk}"


class Entry(models.Model):
    """One person of an import: a row, or a name with photos."""

    class Action(models.TextChoices):
        ADD = "add"
        CHANGE = "change"
        KEEP = "keep"

    batch = models.ForeignKey(Import, models.CASCADE, related_name="entries")
    row = models.IntegerField(null=True)
    name = models.CharField(max_length=200)
    key = models.TextField()
    reference = models.CharField(max_length=100)
    email = models.EmailField(default="")
    groups = models.JSONField(default=list)
    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="+")
    action = models.CharField(max_length=8, choices=Action, default=Action.KEEP)
    reason = models.CharField(max_length=32)  # why it is skipped
    remark = models.CharField(max_length=32, default="")  # why a part of it is left out
    may_add = models.BooleanField(default=False)  # the user wants them, although the roster lacks them
    written = models.BooleanField(default=False)

    files: list["Photo"]  # see `planning.with_files`

    class Meta:
        indexes = [models.Index(fields=["batch", "written", "id"])]

    def __str__(self) -> str:
        return f"entry {self.pk}"

    @classmethod
    def of(cls, name: str, **fields: Any) -> "Entry":
        return cls(name=name[:MAX_NAME], key=name_key(name[:MAX_NAME]), **fields)

    @property
    def usable(self) -> list["Photo"]:
        return [photo for photo in self.files if not photo.reason and not photo.known]


class Photo(models.Model):
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="photos")
    path = models.TextField()
    digest = models.CharField(max_length=64)  # of the file as it came; blank until then
    checked = models.BooleanField(default=False)  # its pictures are scaled down and have no metadata
    known = models.BooleanField(default=False)  # an earlier import brought it
    reason = models.CharField(max_length=32)
    capture = models.ForeignKey(Capture, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return f"photo {self.pk}"


class Picture(models.Model):
    """A photo's bytes, until they become a capture. In their own table, they are not read to count photos.

    A video, once it is checked, has one for each pose that it shows.
    """

    photo = models.ForeignKey(Photo, models.CASCADE, related_name="+")
    pose = models.SmallIntegerField(null=True)
    file = models.BinaryField()

    def __str__(self) -> str:
        return f"picture {self.pk}"


class KnownPhoto(models.Model):
    """The checksum of a file that was imported for a person. It is why a second import changes nothing."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, db_index=True)
    capture = models.ForeignKey(Capture, models.SET_NULL, null=True, related_name="+")
    withdrawn = models.BooleanField(default=False)  # with new consent, it may be imported again

    def __str__(self) -> str:
        return f"known photo {self.pk}"
