"""Frames that arrive one request at a time. Each stream has a tracker in this process's memory."""

import threading
from dataclasses import replace
from datetime import timedelta

from django.utils import timezone

from recognition.history import Origin
from recognition.visit_log import VisitLog
from vision.decisions import Matcher
from vision.images import Photo
from vision.pipeline import Sighting
from vision.tracking import Tracker

OUT_OF_VIEW = timedelta(seconds=5)  # a program may send few frames
MAX_STREAMS = 64  # the least recent is forgotten, and goes on from the history if it returns


class _Stream:
    def __init__(self, origin: Origin, matcher: Matcher) -> None:
        self.used_at = timezone.now()
        self.tracker = Tracker(matcher, out_of_view=OUT_OF_VIEW.total_seconds())
        self.log = VisitLog(origin, self.used_at, shared=OUT_OF_VIEW)
        self.lock = threading.Lock()


_streams: dict[Origin, _Stream] = {}  # the least recent first
_finding = threading.Lock()


def follow(
    origin: Origin, matcher: Matcher, photo: Photo, sightings: list[Sighting] | None, keep_unknown: bool
) -> list[Sighting]:
    """Log a frame. Gives back the caller's `sightings`, or without any, each visit's decision so far."""
    stream = _find(origin, matcher)
    with stream.lock:
        stream.tracker.matcher = matcher
        stream.tracker.see(photo, (timezone.now() - stream.log.epoch).total_seconds(), sightings)
        visits = stream.tracker.in_view
        stream.log.write(matcher, visits, keep_unknown)
        if sightings is not None:
            return sightings
        return [
            Sighting(replace(visit.latest.face, box=visit.box), visit.best.problem, None, visit.decision)
            for visit in visits
        ]


def _find(origin: Origin, matcher: Matcher) -> _Stream:
    with _finding:
        now = timezone.now()
        for key, stream in list(_streams.items()):
            if not timedelta(0) <= now - stream.used_at <= OUT_OF_VIEW or len(_streams) > MAX_STREAMS:
                del _streams[key]
        known = _streams.pop(origin, None)
        stream = _streams[origin] = known or _Stream(origin, matcher)
        stream.used_at = now
        return stream
