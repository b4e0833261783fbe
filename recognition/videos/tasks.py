"""Reading an uploaded video, and forgetting it."""

import io
from datetime import timedelta
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.clock import trust
from core.jobs.queue import NotYet, Priority, enqueue, every, job
from core.storage.durability import without_waiting_for_disk
from core.web.errors import Unavailable
from core.web.problems import VIDEO_LOST
from recognition.history import Origin
from recognition.models import Recognition, Video
from recognition.videos import uploads
from recognition.videos.reading import read_visits
from vision.problems import UnusableImageError
from vision.video import Frame

LIFETIME = timedelta(days=1)
State = Video.State


class _Stopped(Exception):
    """Its sender has removed the video."""


def submit(file: UploadedFile, source: Recognition.Source, caller: Any) -> Video:
    video = uploads.store(file, source, caller)
    enqueue(read_video_file, video.pk, priority=Priority.BACKGROUND)  # so it never holds every worker
    return video


def _end(video_id: int, problem: str = VIDEO_LOST) -> None:
    uploads.drop_file(video_id)
    Video.objects.filter(pk=video_id).update(state=State.FAILED if problem else State.DONE, problem=problem)


@job(_("Reading a video"), gave_up=_end)
def read_video_file(video_id: int) -> None:
    video = Video.objects.filter(pk=video_id).first()
    if not video or not video.is_pending:
        return
    if video.pieces.count() * uploads.PIECE_BYTES < video.size:  # as after a restore
        _end(video_id, VIDEO_LOST)
        return
    try:
        with without_waiting_for_disk():
            _read(video)
    except UnusableImageError as error:
        _end(video_id, error.problem)
    except Unavailable:  # the gallery is being rebuilt
        raise NotYet(1) from None
    except _Stopped:
        pass
    else:
        _end(video_id, problem="")


def _read(video: Video) -> None:
    pending = Video.objects.filter(pk=video.pk, state__in=Video.PENDING)

    def report(frame: Frame) -> None:
        if not pending.update(state=State.READING, position=frame.time):
            raise _Stopped

    video.entries.all().delete()  # of a try that was interrupted
    origin = Origin(Recognition.Source(video.source), video.source_name, video.name)
    for entry in read_visits(io.BufferedReader(uploads.StoredFile(video)), origin, report, video):
        # An erasure may have taken someone's name off the video meanwhile.
        Recognition.objects.filter(pk=entry.pk).exclude(video__name=video.name).update(stream="")


@every(timedelta(hours=1), _("Removing old timelines of videos"))
def remove_old_videos() -> None:
    """Also the pieces of an upload that a crash cut short."""
    if trust.is_trusted():
        for video in Video.objects.filter(created_at__lt=timezone.now() - LIFETIME):
            uploads.remove(video)
