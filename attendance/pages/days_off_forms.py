"""Forms for closed dates and public holidays."""

from typing import Any

from django import forms
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from attendance.pages.filters import check_order
from attendance.schedules import public_holidays
from attendance.schedules.models import Closure
from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.local_time import EARLIEST, LATEST
from core.web.forms import DateInput, LongSelect
from enrollment.people.filters import visible_groups


class ClosureForm(forms.ModelForm):
    class Meta:
        model = Closure
        fields = ["first", "last", "group", "note"]
        widgets = {"first": DateInput, "last": DateInput}
        help_texts = {"last": _("Leave it empty for one day.")}

    def __init__(self, request: AccountRequest) -> None:
        super().__init__(request.POST or None)
        whole_site = request.user.can[Can.RUN_WHOLE_SITE]
        self.fields["group"] = forms.ModelChoiceField(
            visible_groups(request),
            label=_("For"),
            required=not whole_site,
            empty_label=_("Everyone") if whole_site else None,
        )
        if whole_site:
            self.fields["public_holiday"] = forms.BooleanField(
                label=_("A public holiday"),
                required=False,
                help_text=_("Pay rules can count its hours apart."),
            )

    def clean(self) -> None:
        super().clean()
        first = self.cleaned_data.get("first")
        last = self.cleaned_data["last"] = self.cleaned_data.get("last") or first
        check_order(first, last)
        self.instance.public_holiday = self.cleaned_data.get("public_holiday", False)
        if self.instance.public_holiday and self.cleaned_data.get("group"):
            raise forms.ValidationError(_("A public holiday is for everyone."))
        theirs = Closure.objects.filter(Q(group=None) | Q(group=self.cleaned_data.get("group")))
        theirs = theirs.filter(public_holiday=True) if self.instance.public_holiday else theirs
        if first and theirs.filter(first__lte=first, last__gte=last).exists():
            raise forms.ValidationError(_("These days are already on the list."))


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
