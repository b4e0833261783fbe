"""Captures that do not match their person's face. An operator decides, or they are forgotten."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet

from core.accounts import audit
from core.storage.steps import chunks
from enrollment.captures import look_again
from enrollment.models import Batch, Capture, Feature, State
from enrollment.people.models import Person

LIFETIME = timedelta(days=7)  # short, since the face may be of someone who has not consented


@transaction.atomic
def decide(
    person: Person, shown: Collection[int], theirs: Collection[int], actor: object, *, replace: bool
) -> None:
    """Of the strays that were `shown`, `theirs` join or replace the face. The rest are forgotten."""
    Person.objects.require(person.pk)
    waiting = person.captures.filter(pk__in=shown, state=State.STRAY)
    if not waiting.exists():
        return
    chosen = waiting.filter(pk__in=theirs)
    if replace and chosen.exists():
        chosen.update(batch=Batch.objects.create(person=person, source=Batch.Source.OPERATOR, replaces=True))
    if used := chosen.update(state=State.ACCEPTED, problem=""):
        look_again(person.pk)
    detail = f"{'replaced the face with' if replace else 'added'} {used} strays, discarded {waiting.count()}"
    forget(waiting)
    audit.record(actor, audit.Action.CHANGED_CAPTURES, person.pk, detail)


@transaction.atomic
def forget(captures: QuerySet[Capture]) -> None:
    """The strays among these are rejected for good, and nothing of their faces is kept."""
    strays = captures.filter(state=State.STRAY).order_by("pk")
    for ids in chunks(strays.select_for_update().values_list("pk", flat=True)):
        Feature.objects.filter(capture__in=ids).delete()
        Capture.objects.filter(pk__in=ids).update(state=State.REJECTED, crop=None)
