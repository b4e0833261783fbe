"""The filters that a page and its export share."""

from contextlib import suppress
from datetime import date, datetime, tzinfo
from typing import Any

import django_filters
from django import forms
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_filters.fields import ModelChoiceField

from attendance.models import AttendanceSettings, CheckIn, Place
from attendance.reports.timesheets import Period
from core.local_time import DAY, EARLIEST, LATEST, PLAUSIBLE_DATES, midnight
from core.web.forms import DateInput
from enrollment.people.filters import AboutPeople, PeopleFilter, visible_groups_with_archived
from enrollment.people.models import Group, PersonQuerySet


def between(first: date | None, last: date | None, zone: tzinfo) -> tuple[datetime, ...]:
    """The times for `PeopleFilter.between`."""
    if not (first or last):
        return ()
    return midnight(first or EARLIEST, zone), midnight((last or LATEST) + DAY, zone)


def check_order(first: date | None, last: date | None) -> None:
    if first and last and first > last:
        raise forms.ValidationError(_("The last day is before the first."))


class PlaceChoice(forms.Form):
    """Gives a form a `place`, but only on a site that has several."""

    no_place = _("All")

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if Place.several():
            self.fields["place"] = forms.ModelChoiceField(
                Place.objects.all(), label=_("Place"), required=False, empty_label=self.no_place
            )


class Dates(forms.Form):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name, label in (("from", _("From")), ("to", _("To"))):
            self.fields[name] = forms.DateField(
                label=label, required=False, widget=DateInput, validators=PLAUSIBLE_DATES
            )

    def clean(self) -> None:
        check_order(self.cleaned_data.get("from"), self.cleaned_data.get("to"))


class AnyGroup(ModelChoiceField):
    def label_from_instance(self, group: Any) -> str:
        return _("%s (archived)") % group.name if group.archived_at else group.name


class AnyGroupFilter(django_filters.ModelChoiceFilter):
    field_class = AnyGroup


class DatedFilter(PeopleFilter):
    """A filter with dates. It also offers archived groups, and finds those who were members then."""

    group = AnyGroupFilter(
        method="members", queryset=visible_groups_with_archived, label=_("Group"), empty_label=_("All")
    )

    class Meta:
        form = Dates

    def between(self) -> tuple[datetime, ...]:
        return between(self.asked["from"], self.asked["to"], timezone.get_current_timezone())


class EntryFilter(DatedFilter, AboutPeople):
    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.GET, CheckIn.objects.all(), request=request)

    def filter_queryset(self, rows: Any) -> Any:
        zone = timezone.get_current_timezone()
        return super().filter_queryset(rows.on_dates(self.asked["from"], self.asked["to"], zone))


class PeriodFilter(DatedFilter):
    """The last day defaults to today, and the first to the start of the last day's week."""

    def __init__(self, request: HttpRequest, most_days: int | None = None) -> None:
        filled = request.GET.dict()
        filled["to"] = filled.get("to") or timezone.localdate().isoformat()
        if not filled.get("from"):
            filled["from"] = filled["to"]
            with suppress(ValueError, OverflowError):  # the form reports an invalid date
                filled["from"] = (
                    AttendanceSettings.load().week_of(date.fromisoformat(str(filled["to"]))).isoformat()
                )
        super().__init__(filled, request=request)
        if most_days and self.is_valid() and (self.asked["to"] - self.asked["from"]).days >= most_days:
            self.form.add_error(None, _("Choose up to %d days at a time.") % most_days)

    def members(self, people: PersonQuerySet, name: str, group: Group | int) -> PersonQuerySet:
        """Left to `Period.relevant`, which knows who was in the group when a period was closed."""
        return people

    def period(self) -> Period:
        asked = self.asked
        return Period(asked["from"], asked["to"], timezone.get_current_timezone(), asked["group"])
