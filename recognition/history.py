"""Writing the history. A face that stays in view of one camera is one entry."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from core.clock.deadlines import recent
from core.storage.durability import without_waiting_for_disk
from core.tokens import digest
from enrollment.people.models import Person
from recognition import signals
from recognition.models import Recognition
from recognition.near_misses import could_be, furthest_miss
from vision.crops import cut_crop, thumbnail
from vision.decisions import Decision, Matcher, Outcome
from vision.faces import Box, Face
from vision.images import Photo
from vision.pipeline import Sighting

OUT_OF_VIEW = timedelta(seconds=5)
REFRESH = timedelta(seconds=1)
SAME_PLACE = 0.2
CERTAINTY = [Outcome.UNUSABLE, Outcome.UNKNOWN, Outcome.NOT_SURE, Outcome.RECOGNISED]


@dataclass(frozen=True)
class Origin:
    source: Recognition.Source
    name: str = ""
    stream: str = ""  # the same for each frame of a live camera

    @property
    def stream_key(self) -> str:
        """Of a fixed size, and never the same for two callers."""
        return digest(f"{self.source} {self.name} {self.stream}")[:16] if self.stream else ""


def entry(
    origin: Origin,
    matcher: Matcher,
    decision: Decision,
    photo: Photo,
    face: Face | None,
    keep_unknown: bool,
    **more: Any,
) -> Recognition:
    """An unsaved entry. A face with no name is kept only with `keep_unknown`, as a crop fit to enroll."""
    crop = None
    if face and decision.person:
        crop = thumbnail(photo, face.box)
    elif face and keep_unknown and decision.outcome != Outcome.UNUSABLE:
        crop = cut_crop(photo, face)
    fields = {
        "source": origin.source,
        "source_name": origin.name[:200],
        "stream": origin.stream_key,
        "method": matcher.method.name,
        "result": decision.outcome.value,
        "person_id": decision.person,
        "nearest_id": decision.candidates[0].person if decision.outcome == Outcome.NOT_SURE else None,
        "distance": decision.distance,
        "threshold": matcher.threshold,
        "yaw": round(face.yaw, 1) if face else None,
        "box": list(face.box) if face else None,
        "crop": crop,
    }
    return Recognition(**fields | more)


@without_waiting_for_disk()  # a power cut may cost the last entries, and never a check-in
def record(
    origin: Origin, matcher: Matcher, photo: Photo, sightings: Sequence[Sighting], keep_unknown: bool
) -> dict[int, str]:
    """Returns the candidates' names, since the one query that locks them can also read them."""
    now, entries = timezone.now(), []
    in_view: list[Recognition] = []
    if origin.stream and sightings:
        seen = Recognition.objects.filter(stream=origin.stream_key, last_seen_at__range=recent(OUT_OF_VIEW))
        in_view = list(seen.defer("crop"))
    for sighting in sorted(sightings, key=lambda sighting: sighting.decision.person is None):
        earlier = _take_same_face(in_view, sighting, matcher)
        if earlier and CERTAINTY.index(sighting.decision.outcome) <= CERTAINTY.index(Outcome(earlier.result)):
            if abs(now - earlier.last_seen_at) > REFRESH or _overlap(earlier, sighting) < 2 * SAME_PLACE:
                Recognition.objects.filter(pk=earlier.pk).update(
                    last_seen_at=now, box=list(sighting.face.box)
                )
            continue
        new = entry(
            origin,
            matcher,
            sighting.decision,
            photo,
            sighting.face,
            keep_unknown,
            problem=sighting.problem or "",
        )
        if earlier:
            new.pk, new.at = earlier.pk, earlier.at
        entries.append(new)
    candidates = {candidate.person for sighting in sightings for candidate in sighting.decision.candidates}
    return _save_all(entries, candidates) if entries else Person.objects.names(candidates)


def save(new: Recognition) -> bool:
    """False if the person withdrew or was erased while their face was being matched."""
    subjects = set(filter(None, [new.person_id or new.nearest_id]))
    return _save_all([new], subjects).keys() == subjects


@transaction.atomic
def _save_all(entries: list[Recognition], person_ids: set[int]) -> dict[int, str]:
    """Locks those of these people who are still enrolled, and gives their names. The others get no entry."""
    names = Person.objects.filter(enrolled_at__isnull=False).select_for_update().names(person_ids)
    for new in entries:
        if (new.person_id or new.nearest_id) in (None, *names):
            new.save()
            signals.recorded.send(None, entry=new)
    return names


def _take_same_face(in_view: list[Recognition], sighting: Sighting, matcher: Matcher) -> Recognition | None:
    person = sighting.decision.person
    same = [earlier for earlier in in_view if person and earlier.person_id == person] or [
        earlier
        for earlier in in_view
        if _overlap(earlier, sighting) > SAME_PLACE
        and not _is_someone_else(earlier, sighting.decision, matcher)
    ]
    if not same:
        return None
    best = max(same, key=lambda earlier: _overlap(earlier, sighting))
    in_view.remove(best)
    return best


def _is_someone_else(earlier: Recognition, decision: Decision, matcher: Matcher) -> bool:
    """The next person in a queue steps into the same place, and must not share an entry."""
    if earlier.person_id and decision.candidates:
        return bool(decision.person) or not could_be(earlier.person_id, decision, matcher)
    return bool(decision.person) and (earlier.distance or 0) > furthest_miss(matcher)


def _overlap(earlier: Recognition, sighting: Sighting) -> float:
    return Box(*earlier.box).overlap(sighting.face.box) if earlier.box else 0
