"""Writing the history."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from core.storage.durability import without_waiting_for_disk
from enrollment.people.models import Person
from recognition import signals
from recognition.models import Recognition
from vision.crops import cut_crop, thumbnail
from vision.decisions import Decision, Matcher, Outcome
from vision.faces import Face
from vision.images import Photo
from vision.pipeline import Sighting


@dataclass(frozen=True)
class Origin:
    source: Recognition.Source
    name: str = ""
    stream: str = ""  # the same for each frame of a live camera, or a video's file name
    sender: str = ""  # tells apart the streams of two callers who have one name

    @property
    def stream_name(self) -> str:
        """The stream's name, safe to show. If it is a camera's address, the user and password are removed."""
        text = re.sub(r"(?<=//).*@", "", self.stream[:2000])
        return printable(text[:200])


def printable(text: object) -> str:
    """With a space for each control character, so that a name cannot steer a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in str(text))


def sender_of(caller: Any) -> str:
    """The same for all requests of one account or key."""
    return f"{caller._meta.model_name} {caller.pk}"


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
        crop = thumbnail(photo, face.box, face.turns)
    elif face and keep_unknown and decision.outcome != Outcome.UNUSABLE:
        crop = cut_crop(photo, face)
    fields = {
        "source": origin.source,
        "source_name": origin.name[:200],
        "stream": origin.stream_name,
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
    entries = [
        entry(origin, matcher, s.decision, photo, s.face, keep_unknown, problem=s.problem or "")
        for s in sightings
    ]
    return _save_all(entries, candidates_of(sightings)) if entries else {}


def candidates_of(sightings: Sequence[Sighting]) -> set[int]:
    return {candidate.person for sighting in sightings for candidate in sighting.decision.candidates}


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
