"""Reading a typed local time, also on the nights when the clocks change."""

from datetime import date, datetime, time
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from core.local_time import occurrences


class ClockForm(forms.Form):
    """The question about a time that occurs twice appears only when it arises."""

    occurrence = forms.ChoiceField(
        label=_("Which time?"),
        choices=[("first", _("The first, before the clocks went back")), ("second", _("The second, after"))],
        required=False,
        widget=forms.HiddenInput,
    )

    def resolve(self, day: date, clock: time) -> datetime:
        found = occurrences(day, clock, timezone.get_current_timezone())
        words = {"date": date_format(day, "SHORT_DATE_FORMAT"), "time": f"{clock:%H:%M}"}
        if not found:
            message = _("%(time)s does not exist on %(date)s, because the clocks went forward.")
            raise forms.ValidationError(message, params=words)
        if len(found) > 1:
            field: Any = self.fields["occurrence"]
            field.widget = forms.RadioSelect(choices=field.choices)
            if not self.cleaned_data["occurrence"]:
                message = _("%(time)s occurs twice on %(date)s, because the clocks went back. Choose which.")
                raise forms.ValidationError(message, params=words)
        return found[-1 if self.cleaned_data["occurrence"] == "second" else 0]
