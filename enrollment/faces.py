"""Which captures stand for each person, as a retraining reads and then settles it."""

from collections.abc import Collection
from dataclasses import dataclass, field

from django.utils import timezone

from enrollment import signals
from enrollment.captures import look_again
from enrollment.features import chunks
from enrollment.models import Capture, Person, not_replaced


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

    def go_live(self) -> None:
        if not (person := Person.objects.locked(self.person_id)):
            return
        new, own = self.new, Capture.objects.filter(person=person)
        arriving = own.filter(pk__in=[capture.pk for capture in new], status=Capture.Status.ACCEPTED)
        if went_live := arriving.update(live=True):
            person.enrolled_at = timezone.now()
            if any(capture.replaces for capture in new):
                own.filter(created_at__lt=min(capture.created_at for capture in self.proposed)).delete()
        _settle(person, held_for=None, has_face=bool(went_live))
        if went_live:
            signals.enrolled.send(None, person=person)

    def hold(self, look_alike: int) -> None:
        """Their new captures wait for an operator; an earlier face stays as it is."""
        if not (person := Person.objects.locked(self.person_id)):
            return
        matched = Capture.objects.filter(person=look_alike, status=Capture.Status.ACCEPTED)
        if Person.objects.locked(look_alike) and matched.exists():
            _settle(person, held_for=look_alike)
        else:  # the match was removed during the retraining
            look_again(self.person_id, look_alike)


def _settle(person: Person, held_for: int | None, has_face: bool = False) -> None:
    if not (has_face or person.captures.filter(live=True).exists()):
        person.enrolled_at = None
    person.held_for_id = held_for
    person.save(update_fields=["enrolled_at", "held_for"])


def enrolled_faces(person_ids: Collection[int] | None = None) -> dict[int, EnrolledFace]:
    """For these people, with or without captures; by default for all who have some."""
    accepted = Capture.objects.filter(status=Capture.Status.ACCEPTED)
    accepted = accepted.only("person_id", "created_at", "replaces", "live", "pose")
    parts = (
        [accepted] if person_ids is None else [accepted.filter(person__in=ids) for ids in chunks(person_ids)]
    )
    faces = {person_id: EnrolledFace(person_id) for person_id in person_ids or ()}
    for part in parts:
        for capture in part:
            faces.setdefault(capture.person_id, EnrolledFace(capture.person_id)).captures.append(capture)
    return faces
