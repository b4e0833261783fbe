"""From a roster, zip or folder to an import that can be previewed. No person is touched yet."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePath
from typing import IO

from django.utils import timezone
from django.utils.translation import gettext as _

from core.storage.steps import in_steps, step
from enrollment.captures import Upload
from enrollment.importing.archives import open_zip, read_member
from enrollment.importing.layout import PHOTO_SUFFIX, VIDEO_SUFFIX, place_files
from enrollment.importing.matching import Directory
from enrollment.importing.models import FILES_AT_ONCE, Entry, Import, Layout, Photo, Picture, RosterFile
from enrollment.importing.reasons import Reason, UnreadableError
from enrollment.importing.rosters import MAX_ROSTER_BYTES, Choice, read_roster
from enrollment.importing.text import MAX_NAME, name_key
from enrollment.people.models import Group
from vision.images import MAX_BYTES
from vision.methods.base import Method
from vision.problems import Problem, UnusableImageError

MAX_FILES = 50_000
MAX_PHOTOS_EACH = 100
WRITE_BYTES = 4 * 2**20  # in one transaction, so that a kiosk never waits long for the database


@dataclass(frozen=True)
class Received:
    photo_id: int
    digest: str = ""
    pictures: Sequence[Upload] = ()  # until it is checked, the file as it came
    checked: bool = False
    reason: str = ""

    @classmethod
    def of(cls, photo_id: int, file: bytes | None) -> "Received":
        if file is None:
            return cls(photo_id, checked=True, reason=Reason.NOT_RECEIVED)
        return cls(photo_id, hashlib.sha256(file).hexdigest(), [Upload(file)])

    def check(self, method: Method | None = None) -> "Received":
        """Scales a photo down and drops its metadata, or picks a video's poses. Sets `reason` on failure."""
        if self.checked:
            return self
        try:
            return Received(
                self.photo_id, self.digest, Upload.all_in(self.pictures[0].jpeg, method=method), checked=True
            )
        except UnusableImageError as error:
            return Received(self.photo_id, self.digest, checked=True, reason=error.problem)


Reader = Callable[[int], bytes | None]  # the bytes of the file with this index in a listing


@dataclass(frozen=True)
class Listed:
    batch: Import
    awaited: dict[int, int]  # for each photo that is wanted, its index in the listing

    def read(self, reader: Reader) -> Iterator[Received]:
        return (Received.of(photo_id, reader(index)) for photo_id, index in self.awaited.items())


def roster_bytes(name: str, file: IO[bytes]) -> bytes:
    suffix = PurePath(name).suffix.lower()
    if suffix == ".numbers":
        raise UnreadableError(_("This kind of spreadsheet cannot be read. Save it as xlsx or CSV."))
    if PHOTO_SUFFIX.fullmatch(suffix):
        raise UnreadableError(_("This is one photo. Import the folder that holds it."))
    if VIDEO_SUFFIX.fullmatch(suffix):
        raise UnreadableError(_("This is one video. Import the folder that holds it."))
    return file.read(MAX_ROSTER_BYTES + 1)


def stage_roster(data: bytes, choice: Choice) -> RosterFile:
    """While its columns are in doubt, its import has no entries."""
    roster = read_roster(data, choice, _remembered)
    header = roster.header
    layout: dict[str, object] = {"digest": header.layout}
    if header.exists and (choice.fields or choice.headings):
        layout["fields"] = header.fields
    batch = Import.objects.create(ignored_columns=header.ignored if header.exists else [], layout=layout)
    with dropped_on_failure(batch):
        for entry in roster.entries:
            entry.batch = batch
        in_steps(Entry.objects.bulk_create, roster.entries)
        stored = RosterFile.objects.create(
            batch=batch,
            file=data,
            encoding=roster.encoding,
            has_header=header.exists,
            headings=header.cells,
            fields=header.fields,
            sample=roster.sample,
            doubt=header.doubt,
        )
        batch.move(Import.State.PREVIEW)
    return stored


def _remembered(layout: str) -> list[str]:
    return Layout.objects.filter(digest=layout).values_list("fields", flat=True).first() or []


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def list_zip(name: str, file: IO[bytes], most_bytes: int = MAX_BYTES) -> tuple[Listed, Reader]:
    archive = open_zip(file)
    members = [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]
    files = [(member.filename, member.file_size) for member in members]
    listed = list_files(files, PurePath(name).stem, most_bytes)
    return listed, lambda index: read_member(archive, members[index])


def list_files(
    files: Sequence[tuple[str, int]], zip_name: str | None = None, most_bytes: int = MAX_BYTES
) -> Listed:
    """Start an import from each file's path and size."""
    if len(files) > MAX_FILES:
        raise UnreadableError(_("There are too many files: the limit is %d.") % MAX_FILES)
    batch, counts = Import(), Counter[str]()
    entries: dict[str, Entry] = {}
    photos: dict[int, Photo] = {}
    groups = list(Group.objects.values_list("name", flat=True))
    for place in place_files([path for path, _size in files], zip_name, Directory.of_site(), groups):
        key, reason = name_key(place.owner), place.reason
        if key not in entries:
            fault = Reason.TOO_LONG if len(place.owner) > MAX_NAME else "" if key else Reason.NOT_A_NAME
            entries[key] = Entry.of(
                place.owner, batch=batch, reason=fault, groups=[place.group] if place.group else []
            )
        counts[key] += not reason
        if not reason and files[place.index][1] > MAX_BYTES:
            reason = Problem.TOO_MANY_BYTES
        elif not reason and files[place.index][1] > most_bytes:
            reason = Reason.LARGE_IN_ZIP
        elif not reason and counts[key] > MAX_PHOTOS_EACH:
            reason = Reason.TOO_MANY_PHOTOS
        photos[place.index] = Photo(entry=entries[key], path=place.path, reason=reason, checked=bool(reason))
    batch.save()
    with dropped_on_failure(batch):
        in_steps(Entry.objects.bulk_create, entries.values())
        in_steps(Photo.objects.bulk_create, photos.values())
    return Listed(batch, {photo.pk: index for index, photo in photos.items() if not photo.reason})


def store(batch: Import, photos: Iterable[Received]) -> None:
    waiting, size = [], 0
    for photo in photos:
        waiting.append(photo)
        size += sum(len(picture.jpeg) for picture in photo.pictures)
        if size > WRITE_BYTES or len(waiting) >= FILES_AT_ONCE:
            _write(batch, waiting)
            waiting, size = [], 0
    _write(batch, waiting)


@step()
def _write(batch: Import, photos: list[Received]) -> None:
    if not Import.objects.filter(pk=batch.pk).update(touched_at=timezone.now()):
        return
    # A photo is gone if its person has been erased meanwhile.
    kept = [
        photo
        for photo in photos
        if Photo.objects.filter(pk=photo.photo_id, entry__batch=batch, checked=False).update(
            digest=photo.digest, checked=photo.checked, reason=photo.reason
        )
    ]
    Picture.objects.filter(photo__in=[photo.photo_id for photo in kept]).delete()
    Picture.objects.bulk_create(
        Picture(photo_id=photo.photo_id, pose=picture.pose, file=picture.jpeg)
        for photo in kept
        for picture in photo.pictures
    )


@contextmanager
def dropped_on_failure(batch: Import) -> Iterator[None]:
    try:
        yield
    except BaseException:
        batch.discard()
        raise
