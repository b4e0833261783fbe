"""How merging, withdrawal, erasure, export and a person's page reach the data of every app.

An app that stores anything about people has a `personal_data` module, with a class `Data(PersonalData)`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from django.conf import settings
from django.db.models import Model, QuerySet

from core.accounts.permissions import Can
from enrollment.people.models import Person


class OnMerge(Enum):
    MOVE = auto()  # the rows go to the person who remains
    LEAVE = auto()  # the rows stay with the person who is deleted
    CUSTOM = auto()  # the app's `merge` decides


@dataclass(frozen=True)
class Rows:
    """One relation to a person. An erasure follows its `on_delete`."""

    model: type[Model]
    on_merge: OnMerge
    field: str = "person"
    exported: bool = True

    def of(self, person: Person) -> QuerySet[Any]:
        return self.model._default_manager.filter(**{self.field: person.pk})


class PersonalData:
    """One app's part in each of these acts.

    The methods run in the act's transaction, with the people locked. Apps are called in the reverse order of
    `OWN_APPS`.
    """

    rows: Sequence[Rows] = ()
    card = ""  # a template for the person's page
    card_needs = Can.CHANGE_PEOPLE

    def merge(self, source: Person, target: Person) -> None:
        """The MOVE rows have been moved. `source` is deleted afterwards."""

    def lost_in_merge(self, source: Person, target: Person) -> Iterator[str]:
        """What a merge would delete of `source`, in words for the operator who decides."""
        return iter(())

    def thin_out(self, person: Person, erasing: bool) -> None:
        """Remove bulky data in short steps, before the transaction of a withdrawal or erasure begins."""

    def remove_face(self, person: Person) -> None:
        """Remove what shows their face. Called for a withdrawal, an erasure, and a face that has expired."""

    def withdraw(self, person: Person) -> None:
        """Called for a withdrawal, before their consents are marked as withdrawn."""

    def erase(self, person: Person) -> None:
        """Called for an erasure, before the person is deleted."""

    def export(self, person: Person) -> Iterator[QuerySet[Any]]:
        return (rows.of(person) for rows in self.rows if rows.exported)


@cache
def personal_data() -> list[PersonalData]:
    """Each app's `Data`, in the reverse order of `OWN_APPS`."""
    names = (f"{app}.personal_data" for app in reversed(settings.OWN_APPS))
    return [import_module(name).Data() for name in names if find_spec(name)]
