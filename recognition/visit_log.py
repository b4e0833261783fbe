"""The history of a camera or a video: one entry for each visit that a tracker reports."""

from collections import deque
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any
from weakref import WeakKeyDictionary

from core.clock.deadlines import recent
from core.storage.durability import without_waiting_for_disk
from recognition import history
from recognition.models import Recognition
from vision.decisions import Matcher
from vision.tracking import Visit

REFRESH = timedelta(seconds=1)


def entry_for(
    origin: history.Origin, matcher: Matcher, visit: Visit, keep_unknown: bool, **more: Any
) -> Recognition:
    """An unsaved entry, with the visit's best view."""
    best = visit.best
    more |= {"box": list(best.face.box), "problem": best.problem or ""}
    return history.entry(
        origin, matcher, visit.decision, best.photo, best.face_in_photo, keep_unknown, **more
    )


class VisitLog:
    """Writes the visits of a live source, whose tracker counts seconds from `epoch`.

    A stream's frames may go to several processes. With `shared`, a visit continues the entry that another
    process wrote within that time for the same person, or for an unknown face.
    """

    def __init__(self, origin: history.Origin, epoch: datetime, shared: timedelta | None = None) -> None:
        self.origin, self.epoch, self._shared = origin, epoch, shared
        self._entries: WeakKeyDictionary[Visit, Recognition] = WeakKeyDictionary()
        self._own: deque[int] = deque(maxlen=500)
        self._latest: list[Visit] = []

    @without_waiting_for_disk()
    def write(self, matcher: Matcher, visits: Iterable[Visit], keep_unknown: bool) -> None:
        """Give each visit its entry, or bring that up to date. It may be called for every frame."""
        self._drop_absorbed()
        self._latest = list(visits)
        for visit in self._latest:
            seen = self.epoch + timedelta(seconds=visit.end)
            known = self._entries.get(visit) or self._take_over(visit)
            if known and (known.result, known.person_id) == (visit.decision.outcome, visit.decision.person):
                if seen - known.last_seen_at > REFRESH:
                    known.last_seen_at = seen
                    Recognition.objects.filter(pk=known.pk).update(last_seen_at=seen)
            else:
                first = self.epoch + timedelta(seconds=visit.start)
                known = self._replace(
                    known, entry_for(self.origin, matcher, visit, keep_unknown, at=first, last_seen_at=seen)
                )
            if known and visit not in self._entries:
                self._own.append(known.pk)
            if known:
                self._entries[visit] = known

    def _drop_absorbed(self) -> None:
        """A nameless face that turned out to be a part of another visit."""
        for visit in self._latest:
            if visit.absorbed_by and (known := self._entries.pop(visit, None)):
                Recognition.objects.filter(pk=known.pk, person=None).delete()

    def _replace(self, known: Recognition | None, new: Recognition) -> Recognition | None:
        # Another process may have named the entry meanwhile, and perhaps for another face.
        row = known and Recognition.objects.filter(pk=known.pk).defer("crop").first()
        if known and row and row.person_id in (known.person_id, new.person_id):
            new.pk, new.at, new.marked_wrong = row.pk, row.at, row.marked_wrong
        return new if history.save(new) else None

    def _take_over(self, visit: Visit) -> Recognition | None:
        if not self._shared:
            return None
        entries = Recognition.objects.filter(
            stream=self.origin.stream_name,
            last_seen_at__range=recent(self._shared),
            source=self.origin.source,
            source_name=self.origin.name[:200],
            start=None,
        ).defer("crop")
        person = visit.decision.person
        return next((e for e in entries if e.person_id == person and (person or e.pk not in self._own)), None)
