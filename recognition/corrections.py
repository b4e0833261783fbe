"""Adding a face that was missed to the person whom an operator says that it shows."""

from dataclasses import replace

from django.db import transaction

from core.accounts import audit
from core.web.limits import image_slot
from enrollment import captures
from enrollment.models import Batch
from enrollment.people.models import Person
from recognition.gallery import live_matcher
from recognition.models import Recognition
from recognition.near_misses import could_be
from vision.pipeline import samples_in


def add_missed_face(entry: Recognition, person: Person, actor: object) -> bool:
    """False, with nothing changed, if the face can hardly be theirs."""
    crop = bytes(entry.crop or b"")
    if not _may_show(person, crop):
        return False
    with transaction.atomic():
        Person.objects.locked(person.pk)
        # The entry's crop is removed, because erasing that person would not find it.
        if Recognition.objects.filter(pk=entry.pk).exclude(crop=None).update(marked_wrong=True, crop=None):
            captures.submit(person, [captures.Upload(crop)], Batch.Source.OPERATOR)
            audit.record(
                actor, audit.Action.CHANGED_CAPTURES, person.pk, f"added the face of entry {entry.pk}"
            )
    return True


def _may_show(person: Person, crop: bytes) -> bool:
    live = live_matcher()
    matcher = replace(live, threshold=live.preset())
    with image_slot():
        [sample] = samples_in(crop, [matcher.method])
    decision = matcher.decide([sample] if sample else [])
    return decision.person in (None, person.pk) and could_be(person.pk, decision, matcher)
