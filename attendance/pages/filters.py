"""The filters that a page and its export share."""

from contextlib import suppress
from datetime import date
from typing import Any

from django import forms
from django.db.models import F, QuerySet
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from attendance.models import CheckIn, CheckInQuerySet
from attendance.reports.timesheets import Period
from core.local_time import DAY, PLAUSIBLE_DATES
from core.web.forms import DateInput
from enrollment.people.models import Group, Person

FEW_PEOPLE = 100


def monday_of(day: date) -> date:
    return day - DAY * day.weekday()


def check_order(first: date | None, last: date | None) -> None:
    if first and last and first > last:
        raise forms.ValidationError(_("The last day is before the first."))


class PeopleChoice(forms.Form):
    person = forms.ModelChoiceField(Person.objects.all(), required=False, widget=forms.HiddenInput)
    q = forms.CharField(label=_("Name or reference"), required=False, widget=forms.SearchInput)
    group = forms.ModelChoiceField(
        Group.objects.all(), label=_("Group"), required=False, empty_label=_("All")
    )

    def people(self) -> QuerySet[Person]:
        """A filter that makes no sense matches nobody."""
        if not self.is_valid():
            return Person.objects.none()
        asked = self.cleaned_data
        people = Person.objects.search(asked["q"])
        people = people.filter(pk=asked["person"].pk) if asked["person"] else people
        return people.filter(groups=asked["group"]) if asked["group"] else people


class DatesChoice(PeopleChoice):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        for name, label in (("from", _("From")), ("to", _("To"))):
            self.fields[name] = forms.DateField(
                label=label, required=False, widget=DateInput, validators=PLAUSIBLE_DATES
            )

    def clean(self) -> None:
        check_order(self.cleaned_data.get("from"), self.cleaned_data.get("to"))


class EntryFilter(DatesChoice):
    def entries(self) -> CheckInQuerySet:
        if not self.is_valid():
            return CheckIn.objects.all().none()
        asked = self.cleaned_data
        entries = CheckIn.objects.on_dates(asked["from"], asked["to"], timezone.get_current_timezone())
        if not (asked["person"] or asked["q"] or asked["group"]):
            return entries
        people = self.people()
        if people.count() <= FEW_PEOPLE:
            return entries.filter(person__in=people)
        # The sum hides the person's index from SQLite, which would fetch and sort all of their entries.
        return entries.alias(owner=F("person_id") + 0).filter(owner__in=people.values("pk"))


class PeriodFilter(DatesChoice):
    """Without a last day, until today; without a first, from the Monday before the last."""

    def __init__(self, query: QueryDict, most_days: int | None = None) -> None:
        filled = query.dict()
        filled["to"] = filled.get("to") or timezone.localdate().isoformat()
        if not filled.get("from"):
            filled["from"] = filled["to"]
            with suppress(ValueError):  # another spelling, which the fields judge
                filled["from"] = monday_of(date.fromisoformat(str(filled["to"]))).isoformat()
        super().__init__(filled)
        self.most_days = most_days

    def clean(self) -> None:
        super().clean()
        first, last = self.cleaned_data.get("from"), self.cleaned_data.get("to")
        if first and last and self.most_days and (last - first).days >= self.most_days:
            raise forms.ValidationError(_("Choose up to %d days at a time.") % self.most_days)

    def period(self) -> Period:
        asked = self.cleaned_data
        return Period(asked["from"], asked["to"], timezone.get_current_timezone(), asked["group"])
