"""Forms for closed dates and excused days."""

from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from attendance.pages.filters import check_order
from attendance.schedules import public_holidays
from attendance.schedules.models import Closure, Excuse
from core.local_time import EARLIEST, LATEST
from core.web.forms import DateInput, LongSelect
from enrollment.people.models import Group


class DaysOffForm(forms.ModelForm):
    def clean(self) -> None:
        super().clean()
        first = self.cleaned_data.get("first")
        self.cleaned_data["last"] = self.cleaned_data.get("last") or first
        check_order(first, self.cleaned_data["last"])
        if first and self.same_kind().filter(first__lte=first, last__gte=self.cleaned_data["last"]).exists():
            raise forms.ValidationError(_("These days are already on the list."))

    def same_kind(self) -> QuerySet[Any]:
        """The days off that would make these needless."""
        return self.instance.person.excuses.all()


class ExcuseForm(DaysOffForm):
    class Meta:
        model = Excuse
        fields = ["first", "last", "note"]
        widgets = {"first": DateInput, "last": DateInput}
        help_texts = {"last": _("Leave it empty for one day.")}


class ClosureForm(DaysOffForm):
    group = forms.ModelChoiceField(
        Group.objects.all(), label=_("For"), required=False, empty_label=_("Everyone")
    )

    class Meta(ExcuseForm.Meta):
        model = Closure  # type: ignore[assignment]
        fields = ["first", "last", "group", "note"]

    def same_kind(self) -> QuerySet[Any]:
        return Closure.objects.filter(Q(group=None) | Q(group=self.cleaned_data.get("group")))


class HolidaysForm(forms.Form):
    """Once a country is chosen, it asks for the region, if that country has any."""

    country = forms.ChoiceField(
        label=_("Country"), choices=lambda: [("", "—"), *public_holidays.countries()], widget=LongSelect
    )
    year = forms.IntegerField(label=_("Year"), min_value=EARLIEST.year, max_value=LATEST.year)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        country = self.data.get("country", "")
        if country in dict(public_holidays.countries()) and (regions := public_holidays.regions(country)):
            choices = [("", _("National holidays only")), *regions]
            self.fields["region"] = forms.ChoiceField(label=_("Region"), choices=choices, required=False)
        self.asks_for_region = "region" in self.fields and "region" not in self.data
