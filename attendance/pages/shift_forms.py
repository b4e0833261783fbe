"""Forms for a shift, and for changing one of its dates."""

from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from attendance.pages.filters import PlaceChoice
from attendance.schedules.models import EVERY_DAY, Shift
from core.local_time import PLAUSIBLE_DATES
from core.web.forms import DateInput, LongSelect, TimeInput
from enrollment.people.filters import visible_groups, visible_people
from enrollment.people.models import PersonQuerySet

WEEKLY, CYCLE, ONCE = "weekly", "cycle", "once"


class PersonField(forms.ModelChoiceField):
    def __init__(self, people: PersonQuerySet, label: Any, **options: Any) -> None:
        super().__init__(people.active().only("name", "reference"), label=label, widget=LongSelect, **options)

    def label_from_instance(self, person: Any) -> str:
        return f"{person.name} {person.reference}".strip()


class ShiftForm(PlaceChoice, forms.ModelForm):
    no_place = _("Anywhere")

    repeat = forms.ChoiceField(
        label=_("Repeats"),
        choices=[
            (WEEKLY, _("On weekdays")),
            (CYCLE, _("On a cycle of days on and off")),
            (ONCE, _("Only once")),
        ],
        widget=forms.RadioSelect,
    )
    weekdays = forms.TypedMultipleChoiceField(
        label=_("Weekdays"),
        choices=[(day + 1, name) for day, name in WEEKDAYS.items()],
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    class Meta:
        model = Shift
        fields = [
            *("name", "start", "end", "grace_minutes"),
            *("weekdays", "every_weeks", "days_on", "days_off", "first", "last"),
        ]
        widgets = {"start": TimeInput, "end": TimeInput, "first": DateInput, "last": DateInput}
        labels = {"every_weeks": _("Every how many weeks")}
        help_texts = {
            "start": _("Without one, people can be absent but never late."),
            "end": _("One before the start is on the next day."),
            "grace_minutes": _("For coming late, and for leaving early."),
            "every_weeks": _("2 for week A and week B. It begins in the week of the first day."),
            "days_on": _("The cycle begins on the first day."),
            "last": _("Leave it empty to go on."),
        }

    def shift_fields(self) -> dict[str, Any]:
        asked = dict(self.cleaned_data)
        repeat = asked.pop("repeat")
        if repeat == ONCE:
            return asked | {"weekdays": EVERY_DAY, "every_weeks": 1, "days_on": None, "last": asked["first"]}
        return asked | {"weekdays": []} if repeat == CYCLE else asked | {"days_on": None}


class NewShiftForm(ShiftForm):
    def __init__(self, request: HttpRequest, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["group"] = forms.ModelChoiceField(
            visible_groups(request), label=_("Group"), required=False
        )
        self.fields["person"] = PersonField(visible_people(request), _("Or one person"), required=False)


class ChangeShiftForm(ShiftForm):
    def __init__(self, shift: Shift, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial = forms.model_to_dict(shift) | {"repeat": repeat_of(shift)} | options["initial"]
        self.fields["first"].label = _("The change applies from")
        self.fields["first"].help_text = _("Earlier dates stay as they are.")


def repeat_of(shift: Shift) -> str:
    if shift.days_on:
        return CYCLE
    return ONCE if shift.first == shift.last and shift.weekdays == EVERY_DAY else WEEKLY


class DayForm(forms.Form):
    date = forms.DateField(label=_("Date"), widget=DateInput, validators=PLAUSIBLE_DATES)


class MoveForm(DayForm):
    start = forms.TimeField(label=_("Start"), widget=TimeInput, required=False)
    end = forms.TimeField(label=_("End"), widget=TimeInput, required=False)


class SwapForm(DayForm):
    def __init__(self, expected: PersonQuerySet, others: PersonQuerySet, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["person"] = PersonField(expected, _("Who gives this shift away"))
        self.fields["other"] = PersonField(others, _("Who takes it"))
        self.fields["date"].label = _("In return for their shifts on")
        self.fields["date"].help_text = _("If they have none that day, they only cover this one.")
        self.order_fields(["person", "other", "date"])
