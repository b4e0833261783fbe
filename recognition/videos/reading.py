"""From a video to entries of the history. The command and the job both call this."""

import time
from collections.abc import Callable, Iterator
from typing import IO, Any

from recognition import history
from recognition.gallery import live_matcher
from recognition.models import GalleryState, Recognition, Video
from recognition.visit_log import entry_for
from vision.decisions import rounded
from vision.problems import UnusableImageError
from vision.tracking import Tracker, Visit
from vision.video import Frame, read_video

REPORT_SECONDS = 0.5


def read_visits(
    file: IO[bytes], origin: history.Origin, report: Callable[[Frame], None], video: Video | None = None
) -> Iterator[Recognition]:
    """Each visit's stored entry, as it ends. `report` is given a frame now and then, and the last.

    A file that turns out to be damaged gives its visits so far, and then raises `UnusableImageError`.
    """
    state = GalleryState.load()
    tracker = Tracker(live_matcher(state))

    def stored(visits: list[Visit]) -> Iterator[Recognition]:
        for visit in visits:
            times = {"start": round(visit.start, 2), "end": round(visit.end, 2)}
            new = entry_for(origin, tracker.matcher, visit, state.keep_unknown_faces, video=video, **times)
            if history.save(new):
                yield new

    due, frame, problem = 0.0, None, None
    try:
        for frame in read_video(file):
            if time.monotonic() >= due:
                report(frame)
                state, due = GalleryState.load(), time.monotonic() + REPORT_SECONDS
                tracker.matcher = live_matcher(state)  # so that whoever withdraws is not named afterwards
            yield from stored(tracker.see(frame.photo, frame.time))
    except UnusableImageError as error:
        problem = error
    if frame:
        report(frame)
    yield from stored(tracker.finish())
    if problem:
        raise problem


def describe(entry: Recognition) -> dict[str, Any]:
    """A visit, for the command and the API."""
    return {
        "person": {"id": entry.person.pk, "name": entry.person.name} if entry.person else None,
        "distance": rounded(entry.distance),
        "start": entry.start,
        "end": entry.end,
    } | ({"reason": entry.reason} if entry.problem else {})


def clock(seconds: float) -> str:
    """1:05, or 1:01:05."""
    minutes, second = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"
