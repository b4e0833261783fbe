"""What a retraining decides about accepted captures: they go live, or are held for a look-alike."""

from collections.abc import Mapping

from django.utils import timezone

from core.storage.steps import chunks
from enrollment import signals
from enrollment.captures import look_again
from enrollment.faces import EnrolledFace
from enrollment.models import ACCEPTED_STATES, ARRIVING_STATES, Batch, Capture, State
from enrollment.people.locks import lock_people
from enrollment.people.models import Person


def settle(faces: Mapping[int, EnrolledFace], held: Mapping[int, int]) -> None:
    """Make each face live, or hold it. `held` maps a person's id to the id of the person whom they match.

    This uses bulk queries, since check-ins wait for its transaction.
    """
    present = lock_people({*faces, *held.values()})
    for ids in chunks(present.intersection(faces).difference(held)):
        _go_live({person: faces[person] for person in ids})
    for person, look_alike in held.items():
        if Capture.objects.filter(person=look_alike, state__in=ACCEPTED_STATES).exists():
            _hold(faces[person], look_alike)
        else:  # the match was removed during the retraining
            look_again(person, look_alike)


def _go_live(faces: Mapping[int, EnrolledFace]) -> None:
    arrived: set[int] = set()
    for ids in chunks(capture.pk for face in faces.values() for capture in face.new):
        arriving = Capture.objects.filter(pk__in=ids, state__in=ARRIVING_STATES)
        arrived.update(arriving.values_list("person", flat=True))
        arriving.update(state=State.LIVE, file_name="")
    for person in arrived:
        if since := faces[person].replacing_batch:
            _replace_earlier(person, since)
    Person.objects.filter(pk__in=arrived).update(enrolled_at=timezone.now())
    Person.objects.filter(pk__in=faces).update(held_for=None)
    signals.enrolled.send(None, person_ids=sorted(arrived))


def _replace_earlier(person_id: int, batch_id: int) -> None:
    """Delete the person's earlier batches, unless this one was discarded or merged during the retraining."""
    if Batch.objects.filter(pk=batch_id, replaces=True, captures__state=State.LIVE).update(replaces=False):
        Batch.objects.filter(person=person_id, pk__lt=batch_id).delete()


def _hold(face: EnrolledFace, look_alike: int) -> None:
    own, row = Capture.objects.filter(person=face.person_id), Person.objects.filter(pk=face.person_id)
    waiting = [capture.pk for capture in face.captures if not capture.live]
    if own.filter(pk__in=waiting).update(state=State.HELD):
        row.update(held_for=look_alike)
        row.exclude(captures__state=State.LIVE).update(enrolled_at=None)
