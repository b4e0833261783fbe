"""Adding a face that was missed to the person whom an operator says that it shows."""

from dataclasses import replace

from django.db import transaction

from enrollment import captures
from enrollment.models import Person
from facesite.accounts import audit
from facesite.jobs import Priority
from facesite.limits import image_slot
from recognition.gallery import live_matcher
from recognition.models import Recognition
from vision.pipeline import sample_crop
from vision.thresholds import default_threshold

# A missed face is past the threshold, and so would be rejected as a stray. This far past it is believed.
BENEFIT_OF_DOUBT = 1.3


def add_missed_face(entry: Recognition, person: Person, actor: object) -> bool:
    """False, with nothing changed, if the face can hardly be theirs."""
    crop = bytes(entry.crop or b"")
    if not _could_be(person, crop):
        return False
    with transaction.atomic():
        Person.objects.locked(person.pk)
        # The copy here would otherwise outlive that person's erasure.
        if Recognition.objects.filter(pk=entry.pk).exclude(crop=None).update(marked_wrong=True, crop=None):
            captures.submit(person, [captures.Upload(crop)], priority=Priority.CAMERA, vouched=True)
            audit.record(
                actor, audit.Action.CHANGED_CAPTURES, person.pk, f"added the face of entry {entry.pk}"
            )
    return True


def _could_be(person: Person, crop: bytes) -> bool:
    live = live_matcher()
    matcher = replace(live, threshold=default_threshold(live.method.name, len(live.gallery.people)))
    with image_slot():
        sample = sample_crop(matcher.method, crop)
    decision = matcher.decide([sample] if sample else [])
    return decision.person in (None, person.pk) and any(
        candidate.person == person.pk and candidate.distance <= BENEFIT_OF_DOUBT * matcher.threshold
        for candidate in decision.candidates
    )
