"""Deciding which of a person's new captures show that person."""

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.jobs.queue import NotYet
from core.methods import chosen_method
from enrollment import features, signals
from enrollment.models import KEPT_STRAY, Capture, Feature, not_replaced
from enrollment.people.models import Person
from vision.consistency import strays
from vision.methods.base import Method
from vision.problems import Problem

PENDING, ACCEPTED, REJECTED = Capture.Status

OUTVOTING_CAPTURES = 3


def review(person_id: int) -> None:
    """They are judged together, so that most outvote a stray."""
    captures = list(Capture.objects.filter(person=person_id))
    if not (new := _ready(captures)):
        return
    _keep_old_face_if_batch_is_poor(captures, new)
    method = chosen_method()
    accepted = [capture for capture in captures if capture.status == ACCEPTED]
    # Earlier strays are judged again, by the method that doubted them and beside the face that they lost to.
    doubted = Capture.objects.filter(KEPT_STRAY, person=person_id, features__method=method.name)
    judged = not_replaced([*accepted, *(doubted if accepted else ()), *new])
    stray = _strays_among(method, judged)
    candidates = [*new, *(capture for capture in judged if capture.status == REJECTED)]

    with transaction.atomic():
        if not Person.objects.locked(person_id):
            return
        rejected = _rows(stray).update(status=REJECTED, problem=Problem.DIFFERENT_PERSON, live=False)
        if rejected:
            forget_strays(_rows([capture for capture in stray if not capture.in_sitting]))
        true = _rows([capture for capture in candidates if capture not in stray]).exclude(crop=None)
        if true.update(status=ACCEPTED, problem=""):
            priority = min(capture.priority for capture in new)
            signals.face_changed.send(None, person_id=person_id, priority=priority)


@transaction.atomic
def forget_strays(captures: QuerySet[Capture]) -> None:
    """The face is someone else's, who has not consented: nothing of it is kept."""
    kept = captures.filter(KEPT_STRAY).order_by()
    ids = list(kept.select_for_update().values_list("pk", flat=True))
    for some in features.chunks(ids):
        Feature.objects.filter(capture__in=some).delete()
        Capture.objects.filter(pk__in=some).update(crop=None)


def _ready(captures: list[Capture]) -> list[Capture]:
    """The pending ones whose batch has been cut. The last to be cut asks for another review."""
    pending = [capture for capture in captures if capture.status == PENDING]
    unfinished = {capture.created_at for capture in pending if capture.yaw is None}
    if pending and all(capture.came_singly for capture in pending):
        if pending[-1].yaw is None:
            return []
        quiet = (timezone.now() - captures[-1].created_at).total_seconds()
        if 0 <= quiet < settings.SETTLE_SECONDS:
            raise NotYet(settings.SETTLE_SECONDS - quiet)
    return [capture for capture in pending if capture.created_at not in unfinished]


def _keep_old_face_if_batch_is_poor(captures: list[Capture], new: list[Capture]) -> None:
    """An enrollment that was mostly rejected adds to the old face instead of replacing it."""
    for at in {capture.created_at for capture in new if capture.replaces}:
        batch = [capture for capture in captures if capture.created_at == at]
        if 2 * sum(capture.status == REJECTED for capture in batch) > len(batch):
            _rows(batch).update(replaces=False)
            for capture in batch:
                capture.replaces = False


def _strays_among(method: Method, captures: list[Capture]) -> list[Capture]:
    samples = features.samples_of(method, captures)

    def judge(judged: list[Capture], trusted: list[Capture]) -> list[Capture]:
        found = strays(method, [samples[c.pk] for c in judged], [samples[c.pk] for c in trusted])
        return [judged[index] for index in found]

    seen = [capture for capture in captures if capture.pk in samples]
    trusted = [capture for capture in seen if capture.status == ACCEPTED or capture.vouched]
    stray = judge([capture for capture in seen if capture not in trusted], trusted)
    # A stray that came first was accepted, since there was nothing to compare it with.
    if len(trusted) == 1 and trusted[0].in_sitting and len(stray) >= OUTVOTING_CAPTURES:
        minority = judge(seen, [])
        if trusted[0] in minority and len(seen) - len(minority) >= OUTVOTING_CAPTURES:
            return minority
    return stray


def _rows(captures: list[Capture]) -> QuerySet[Capture]:
    return Capture.objects.filter(pk__in=[capture.pk for capture in captures])
