from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from vision.thresholds import ALWAYS_ANSWER, Strictness

NUMBER = "number"
LEVELS = {
    Strictness.STRICT: (
        _("Strict"),
        _("For authentication. A stranger is hardly ever named; more people must try twice."),
    ),
    Strictness.BALANCED: (_("Balanced"), _("The default, for check-in.")),
    Strictness.LENIENT: (
        _("Lenient"),
        _("For monitoring. Fewer people are missed; some strangers are named."),
    ),
}


class ThresholdForm(forms.Form):
    method = forms.CharField(widget=forms.HiddenInput)
    level = forms.ChoiceField(choices=[(name, name) for name in (*Strictness, NUMBER)])
    number = forms.FloatField(
        label=_("Threshold"),
        required=False,
        max_value=100_000,  # far beyond any method's distances
        help_text=_("A face this near or nearer is named. -1 always names the nearest person."),
    )

    def __init__(self, *args: Any, live_method: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.live_method = live_method

    def clean(self) -> None:
        number = self.cleaned_data.get("number")
        if self.cleaned_data.get("level") != NUMBER:
            self.errors.pop("number", None)
        elif not self.live_method:
            self.add_error(
                "number", _("Enroll someone first. A number belongs to the method that is trained.")
            )
        elif self.cleaned_data.get("method") != self.live_method:
            self.add_error("number", _("The method has changed, and its distances have another scale."))
        elif "number" not in self.errors and (number is None or (number <= 0 and number != ALWAYS_ANSWER)):
            self.add_error("number", _("Enter a number above 0, or -1."))
