"""Forms for settings, expected days and days off."""

from django import forms
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from attendance.models import AttendanceSettings, Closure, Excuse, Schedule
from attendance.pages.entry_forms import TimeInput
from attendance.pages.filters import check_order
from core.web.forms import DateInput
from enrollment.people.models import Group


class SettingsForm(forms.ModelForm):
    class Meta:
        model = AttendanceSettings
        fields = ["repeat_minutes", "longest_stay_hours", "people_check_out"]


class ScheduleForm(forms.ModelForm):
    weekdays = forms.TypedMultipleChoiceField(
        label=_("Expected days"),
        choices=list(WEEKDAYS.items()),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    class Meta:
        model = Schedule
        fields = ["weekdays", "start", "grace_minutes", "since"]
        widgets = {"start": TimeInput, "since": DateInput}
        help_texts = {
            "start": _("Without one, people can be absent but never late."),
            "since": _("Earlier days keep the rules that they had. Later rules are replaced."),
        }


class DaysOffForm(forms.ModelForm):
    def clean(self) -> None:
        super().clean()
        first = self.cleaned_data.get("first")
        self.cleaned_data["last"] = self.cleaned_data.get("last") or first
        check_order(first, self.cleaned_data["last"])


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
