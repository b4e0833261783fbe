"""Deciding which of a person's new captures show that person.

If they already have a face, a new capture must match it. If not, the face that most of the new captures show
is taken as theirs. The other captures are strays, which wait for an operator (`enrollment.strays`).
"""

from collections.abc import Sequence
from contextlib import suppress

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.clock.deadlines import SKEW
from core.jobs.queue import NotYet
from core.methods import chosen_method, get_method, has_model_files
from enrollment import signals
from enrollment.faces import enrolled_face
from enrollment.features import samples_of
from enrollment.models import PENDING_STATES, REJECTED_STATES, Batch, Capture, Invitation, State
from enrollment.people.models import Person
from vision.consistency import majority, matching
from vision.methods import METHODS, NEURAL_METHOD, OFFLINE_METHOD
from vision.methods.base import Method
from vision.model_files import ModelFilesError
from vision.problems import Problem


def review(person_id: int) -> None:
    own = Capture.objects.filter(person=person_id).select_related("batch")
    if not (new := _ready(list(own.filter(state__in=PENDING_STATES)))):
        return
    face = enrolled_face(person_id).proposed
    sure = [capture for capture in new if capture.batch.source == Batch.Source.OPERATOR]
    if not face and not sure:
        sure = _majority(new)
    # Earlier strays are judged again: a profile that matched nothing may match a half-turned capture that
    # came later.
    unsure = [capture for capture in (*new, *own.filter(state=State.STRAY)) if capture not in sure]
    theirs = [*sure, *showing([*face, *sure], unsure)]

    with transaction.atomic():
        if not Person.objects.locked(person_id):
            return
        if enrolled_face(person_id).proposed != face:
            raise NotYet  # an operator or another review changed it meanwhile
        undecided = own.filter(state__in=[State.CUT, State.STRAY])
        accepted = _among(undecided, theirs).update(state=State.ACCEPTED, problem="")
        _among(undecided, new).update(state=State.STRAY, problem=Problem.DIFFERENT_PERSON)
        batches = {capture.batch for capture in new}
        for batch in batches:
            _conclude(batch)
        if accepted:
            priority = min(batch.priority for batch in batches)
            signals.captures_accepted.send(None, person_id=person_id, priority=priority)


def showing(face: Sequence[Capture], captures: Sequence[Capture]) -> list[Capture]:
    """Those of `captures` that show this face."""
    if not face or not captures:
        return []
    method = _judge()
    known, samples = samples_of(method, face), samples_of(method, captures)
    seen = [capture for capture in captures if capture.pk in samples]
    return [seen[i] for i in matching(method, [samples[c.pk] for c in seen], list(known.values()))]


def _majority(captures: list[Capture]) -> list[Capture]:
    if len(captures) == 1:
        return captures
    method = _judge()
    samples = samples_of(method, captures)
    seen = [capture for capture in captures if capture.pk in samples]
    return [seen[i] for i in majority(method, [samples[c.pk] for c in seen], [c.batch_id for c in seen])]


def _judge() -> Method:
    """The method that best tells two people apart. Those that need no model files do it poorly."""
    chosen = chosen_method()
    if METHODS[chosen.name].model_files and METHODS[chosen.name].stray_rule:
        return chosen
    if has_model_files():
        with suppress(ModelFilesError):  # a site that does not depend on them carries on if they are damaged
            return get_method(NEURAL_METHOD)
    return get_method(OFFLINE_METHOD)


def _ready(pending: list[Capture]) -> list[Capture]:
    """The pending captures whose whole batch has its crops. The rest get a later review."""
    if pending and all(capture.batch.source == Batch.Source.API for capture in pending):
        # These come one at a time. Wait for a pause, so that a first face is judged as a whole.
        if pending[-1].state == State.UPLOADED:
            return []
        latest = Batch.objects.filter(person=pending[-1].person_id).latest("pk")
        quiet = (timezone.now() - latest.created_at).total_seconds()
        if 0 <= quiet < settings.SETTLE_SECONDS:
            raise NotYet(settings.SETTLE_SECONDS - quiet)
    unfinished = {capture.batch_id for capture in pending if capture.state == State.UPLOADED}
    return [capture for capture in pending if capture.batch_id not in unfinished]


def _conclude(batch: Batch) -> None:
    """Spend the enrollment link if at least half of the batch is usable.

    The batch may replace earlier captures only if it also has no stray and has a frontal capture. Otherwise
    it is added to them.
    """
    captures = list(batch.captures.all())
    usable = [capture for capture in captures if capture.state not in REJECTED_STATES]
    went_well = bool(usable) and 2 * len(usable) >= len(captures)
    if went_well and batch.source in (Batch.Source.CAMERA, Batch.Source.UPLOAD):
        made_since = (batch.created_at, timezone.now() + SKEW)  # a later date came from a wrong clock
        Invitation.objects.filter(person=batch.person_id).exclude(created_at__range=made_since).delete()
    one_face = all(capture.state != State.STRAY for capture in captures)
    if batch.replaces and not (went_well and one_face and any(capture.frontal for capture in usable)):
        Batch.objects.filter(pk=batch.pk).update(replaces=False)


def _among(rows: QuerySet[Capture], captures: Sequence[Capture]) -> QuerySet[Capture]:
    return rows.filter(pk__in=[capture.pk for capture in captures])
