"""Erasures and withdrawals in the record of removals, and how a restore repeats them."""

from datetime import UTC, datetime
from typing import Any

from django.db.models import QuerySet

from core.backup import removals
from enrollment import erasure
from enrollment.models import Consent
from enrollment.people.models import Person


def mark(pk: int, made_at: datetime) -> str:
    """Names a row for good. After a restore an id can be given out again, but not with the same time."""
    return f"{pk} {made_at.astimezone(UTC).isoformat()}"


@removals.kind("person", "People erased again")
def erased_person(subject: str) -> bool:
    if person := _find(Person.objects.all(), "created_at", subject):
        erasure.erase(person, removals.ACTOR)
    return bool(person)


@removals.kind("consent", "Faces withdrawn again")
def withdrawn_consent(subject: str) -> bool:
    """The record names the consent and not the person, since they may have consented again later."""
    if consent := _find(Consent.objects.filter(withdrawn_at=None), "given_at", subject):
        erasure.withdraw(consent.person, removals.ACTOR)
    return bool(consent)


def _find(rows: QuerySet[Any], made_at: str, subject: str) -> Any:
    pk = subject.partition(" ")[0]
    row = rows.filter(pk=pk).first() if pk.isdecimal() else None
    return row if row and mark(row.pk, getattr(row, made_at)) == subject else None
