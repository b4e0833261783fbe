"""Which captures stand for each person, as a retraining reads and then settles it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from django.utils import timezone

from enrollment import signals
from enrollment.captures import look_again
from enrollment.features import chunks
from enrollment.models import Capture, not_replaced
from enrollment.people.locks import lock_people
from enrollment.people.models import Person


@dataclass
class EnrolledFace:
    """One person's accepted captures."""

    person_id: int
    captures: list[Capture] = field(default_factory=list)

    @property
    def live(self) -> list[Capture]:
        return [capture for capture in self.captures if capture.live]

    @property
    def proposed(self) -> list[Capture]:
        """What stands for them once the new ones go live."""
        return not_replaced(self.captures)

    @property
    def new(self) -> list[Capture]:
        return [capture for capture in self.proposed if not capture.live]

    @property
    def in_first_sitting(self) -> bool:
        return all(capture.in_sitting for capture in self.captures)

    def take_back(self) -> None:
        """If they are now held, none of their captures stays live."""
        for capture in self.captures:
            capture.live = False


def settle(faces: Mapping[int, EnrolledFace], held: Mapping[int, int]) -> None:
    """Make their new captures live, or hold them for a look-alike. In bulk, since check-ins wait for this."""
    present = lock_people({*faces, *held.values()})
    for ids in chunks(present.intersection(faces).difference(held)):
        _go_live({person: faces[person] for person in ids})
    for person, look_alike in held.items():
        if not faces[person].live:
            Capture.objects.filter(person=person).update(live=False)
        if Capture.objects.filter(person=look_alike, status=Capture.Status.ACCEPTED).exists():
            _set_hold([person], held_for=look_alike)
        else:  # the match was removed during the retraining
            look_again(person, look_alike)


def _go_live(faces: Mapping[int, EnrolledFace]) -> None:
    new = [capture for face in faces.values() for capture in face.new]
    arrived: set[int] = set()
    for ids in chunks(capture.pk for capture in new):
        arriving = Capture.objects.filter(pk__in=ids, status=Capture.Status.ACCEPTED)
        arrived.update(arriving.values_list("person", flat=True))
        arriving.update(live=True)
    for person in arrived.intersection(capture.person_id for capture in new if capture.replaces):
        since = min(capture.created_at for capture in faces[person].proposed)
        Capture.objects.filter(person=person, created_at__lt=since).delete()
    Person.objects.filter(pk__in=arrived).update(enrolled_at=timezone.now())
    _set_hold(faces, held_for=None)
    signals.enrolled.send(None, person_ids=sorted(arrived))


def _set_hold(person_ids: Collection[int], held_for: int | None) -> None:
    people = Person.objects.filter(pk__in=person_ids)
    people.update(held_for=held_for)
    people.exclude(captures__live=True).update(enrolled_at=None)


def enrolled_faces(person_ids: Collection[int] | None = None) -> dict[int, EnrolledFace]:
    """For these people, with or without captures; by default for all who have some."""
    accepted = Capture.objects.filter(status=Capture.Status.ACCEPTED)
    accepted = accepted.only("person_id", "created_at", "replaces", "live", "priority")
    parts = (
        [accepted] if person_ids is None else [accepted.filter(person__in=ids) for ids in chunks(person_ids)]
    )
    faces = {person_id: EnrolledFace(person_id) for person_id in person_ids or ()}
    for part in parts:
        for capture in part:
            faces.setdefault(capture.person_id, EnrolledFace(capture.person_id)).captures.append(capture)
    return faces
