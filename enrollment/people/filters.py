"""Finding the people whom a request asks for. Pages, their downloads and the API share these."""

from datetime import datetime
from typing import Any, TypeVar

import django_filters
from django import forms
from django.db.models import F, QuerySet
from django.utils.translation import gettext_lazy as _

from core.accounts.limits import Caller
from core.api.filters import Filters, IdFilter, WordsFilter
from enrollment.models import Capture, State
from enrollment.people.models import Group, Person, PersonQuerySet

FEW_PEOPLE = 100
WITH_STRAYS = "strays"

Rows = TypeVar("Rows", bound=QuerySet[Any])


def caller_of(request: Any) -> Any:
    """The key of an API call, or else the account that is logged in."""
    return getattr(request, "auth", None) or request.user


def visible_people(request: Any) -> PersonQuerySet:
    return Person.objects.visible_to(caller_of(request))


def visible_groups(request: Any) -> QuerySet[Group]:
    return Group.objects.visible_to(caller_of(request))


def visible_groups_with_archived(request: Any) -> QuerySet[Group]:
    return Group.with_archived.visible_to(caller_of(request))


def visible_rows(request: Any, rows: Rows) -> Rows:
    """The rows whose `person` the caller may see.

    A limited caller gets no row without one, such as an unknown face.
    """
    return rows if _sees_everyone(request) else rows.filter(person__in=visible_people(request))


def _sees_everyone(request: Any) -> bool:
    return isinstance(caller := caller_of(request), Caller) and not caller.limited


def having_strays(people: PersonQuerySet) -> PersonQuerySet:
    return people.active().filter(pk__in=Capture.objects.filter(state=State.STRAY).values("person"))


class PeopleFilter(Filters):
    """Its `qs` is people."""

    person = django_filters.ModelChoiceFilter(
        queryset=visible_people,
        method=lambda people, name, person: people.filter(pk=person.pk),
        widget=forms.HiddenInput,
    )
    q = WordsFilter(
        label=_("Name or reference"),
        method=lambda people, name, text: people.search(text),
        widget=forms.SearchInput,
    )
    group = django_filters.ModelChoiceFilter(
        method="members", queryset=visible_groups, label=_("Group"), empty_label=_("All")
    )

    def __init__(self, data: Any, queryset: Any = None, *, request: Any) -> None:
        super().__init__(data, visible_people(request) if queryset is None else queryset, request=request)

    def members(self, people: PersonQuerySet, name: str, group: Group | int) -> PersonQuerySet:
        return people.in_group(group, *self.between())

    def between(self) -> tuple[datetime, ...]:
        """A subclass with dates returns their start and end, so that `group` also finds former members."""
        return ()


class PeopleListFilter(PeopleFilter):
    person = None
    status = django_filters.ChoiceFilter(
        label=_("Status"),
        choices=[*Person.Status.choices, (WITH_STRAYS, _("With photos to check"))],
        empty_label=_("All"),
        method="with_status",
    )

    def with_status(self, people: PersonQuerySet, name: str, status: str) -> PersonQuerySet:
        return having_strays(people) if status == WITH_STRAYS else people.with_status(status)


class AboutPeople(PeopleFilter):
    """Its `qs` is rows with a `person`, such as check-ins: those of the people who are asked for."""

    def filter_queryset(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        people = visible_people(self.request)
        for name, one in self.filters.items():
            if name in PeopleFilter.base_filters:
                people = one.filter(people, self.asked[name])
            else:
                rows = one.filter(rows, self.asked[name])
        if _sees_everyone(self.request) and not any(self.asked[name] for name in PeopleFilter.base_filters):
            return rows
        ids = people.order_by().values_list("pk", flat=True)
        if len(few := list(ids[: FEW_PEOPLE + 1])) <= FEW_PEOPLE:
            return rows.filter(person__in=few)
        # Adding 0 stops SQLite from using the index on person, with which it would fetch and sort all their
        # rows.
        return rows.alias(owner=F("person_id") + 0).filter(owner__in=ids)


class ByIds(Filters):
    """For the API, where an id that does not exist is no error, and matches nothing."""

    person = IdFilter("pk")
    group = IdFilter(method="members")
