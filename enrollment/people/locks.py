"""Locking several people at once. Always doing so in the order of their ids prevents deadlocks."""

from collections.abc import Iterable

from core.storage.steps import chunks
from enrollment.people.models import Person


def lock_people(person_ids: Iterable[int]) -> set[int]:
    """Lock these people's rows, and return the ids of those who still exist."""
    rows = Person.objects.order_by("pk").select_for_update().values_list("pk", flat=True)
    return {pk for ids in chunks(person_ids) for pk in rows.filter(pk__in=ids)}


def lock_with_look_alikes(*person_ids: int) -> None:
    """Lock these people, and everyone who is linked to them by a hold or as a confirmed look-alike."""
    links = ("held_for", "holding", "distinct_from")
    linked = {person.pk for link in links for person in Person.objects.filter(**{f"{link}__in": person_ids})}
    lock_people({*person_ids, *linked})
