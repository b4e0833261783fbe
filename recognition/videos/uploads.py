"""An uploaded video waits for its job in pieces, which are deleted when the job ends."""

import io
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core.accounts.limits import is_limited
from core.accounts.models import Account
from core.storage.durability import without_waiting_for_disk
from core.storage.steps import in_steps
from core.web.errors import Refusal
from core.web.limits import image_slot
from recognition.history import Origin, sender_of
from recognition.models import Recognition, Video, VideoPiece
from vision.video import read_video

PIECE_BYTES = 2**18
PIECES_AT_ONCE = 16
MAX_PENDING = 10


def visible_videos(caller: Any) -> QuerySet[Video]:
    """Their own, and all for an account that sees the whole history anyway."""
    if isinstance(caller, Account) and not is_limited(caller):
        return Video.objects.all()
    return Video.objects.filter(sender=sender_of(caller))


def store(file: UploadedFile, source: Recognition.Source, caller: Any) -> Video:
    """Raises `UnusableImageError` at once for a file whose first frame cannot be read."""
    if Video.objects.filter(state__in=Video.PENDING).count() >= MAX_PENDING:
        detail = _("%d videos are waiting already. Send this one when they have been read.") % MAX_PENDING
        raise Refusal("too_many_videos", detail, 429, retry_after=30)
    assert file.file
    with image_slot(), closing(read_video(file.file)) as frames:
        duration = next(frames).duration
    video = Video.objects.create(
        name=Origin(source, stream=file.name or "").stream_name,
        source=source,
        source_name=str(caller)[:200],
        sender=sender_of(caller),
        size=file.size or 0,
        duration=duration,
    )
    try:
        with without_waiting_for_disk():
            in_steps(VideoPiece.objects.bulk_create, _pieces(video, file), PIECES_AT_ONCE)
    except Exception:
        remove(video)
        raise
    return video


def _pieces(video: Video, file: UploadedFile) -> Iterator[VideoPiece]:
    file.seek(0)
    for number, data in enumerate(iter(partial(file.read, PIECE_BYTES), b"")):
        yield VideoPiece(video=video, number=number, data=data)


def drop_file(video_id: int) -> None:
    pieces = VideoPiece.objects.filter(video_id=video_id).values_list("pk", flat=True)
    in_steps(lambda ids: VideoPiece.objects.filter(pk__in=ids).delete(), list(pieces), PIECES_AT_ONCE)


def remove(video: Video) -> None:
    """A job that is reading it stops. What it found stays in the history."""
    Video.objects.filter(pk=video.pk).update(state=Video.State.FAILED)
    drop_file(video.pk)
    video.delete()


class StoredFile(io.RawIOBase):
    """Holds one piece in memory at a time. A missing piece reads as the end of the file."""

    def __init__(self, video: Video) -> None:
        self._video, self._position = video, 0
        self._number, self._piece = -1, b""

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self._position = max(offset + (0, self._position, self._video.size)[whence], 0)
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._video.size:
            return 0
        number, offset = divmod(self._position, PIECE_BYTES)
        if number != self._number:
            stored = self._video.pieces.filter(number=number).values_list("data", flat=True).first()
            self._number, self._piece = number, bytes(stored or b"")
        part = self._piece[offset : offset + len(buffer)]
        buffer[: len(part)] = part
        self._position += len(part)
        return len(part)
