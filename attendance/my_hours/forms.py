"""The forms with which a person asks."""

from datetime import date, datetime, time
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from attendance.models import CheckIn, Direction
from attendance.my_hours.models import Request
from attendance.pages.entry_forms import TimeInput
from attendance.pages.leave_form import LeaveForm
from core.local_time import DAY, PLAUSIBLE_DATES, occurrences
from core.web.forms import DateInput
from enrollment.people.models import Person


class LeaveRequestForm(LeaveForm):
    @property
    def asked(self) -> Request:
        return Request.for_leave(self.excuse)


class CorrectionForm(forms.Form):
    """For missing entries, or with `entry` for one that is wrong. Once valid, `asked` is the request."""

    date = forms.DateField(label=_("Date"), widget=DateInput, validators=PLAUSIBLE_DATES)
    arrived = forms.TimeField(label=_("I arrived at"), required=False, widget=TimeInput)
    left = forms.TimeField(label=_("I left at"), required=False, widget=TimeInput)
    note = forms.CharField(label=_("What happened?"), max_length=200)

    def __init__(self, person: Person, entry: CheckIn | None, data: Any, day: str = "") -> None:
        super().__init__(data, initial={"date": day or timezone.localdate()})
        self.person, self.entry = person, entry
        if entry:
            local = timezone.localtime(entry.at)
            field = "arrived" if entry.direction == Direction.IN else "left"
            self.initial = {"date": local.date(), field: local.time()}

    def clean(self) -> None:
        if self.errors:
            return
        day, arrived, left = (self.cleaned_data[name] for name in ("date", "arrived", "left"))
        asked = self.asked = Request(person=self.person, entry=self.entry, note=self.cleaned_data["note"])
        if not (self.entry and "remove" in self.data):
            if not (arrived or left):
                raise forms.ValidationError(_("Give the time at which you arrived or left."))
            overnight = arrived and left and left < arrived
            asked.arrived = arrived and _moment(day, arrived)
            asked.left = left and _moment(day + DAY if overnight else day, left)
            if asked.arrived == asked.left:
                raise forms.ValidationError(_("The two times are the same."))
        days = [
            timezone.localdate(at) for at in (asked.arrived, asked.left, self.entry and self.entry.at) if at
        ]
        asked.first, asked.last = min(days), max(days)


def _moment(day: date, clock: time) -> datetime:
    """Of an hour that the clocks repeat, the first."""
    if not (found := occurrences(day, clock, timezone.get_current_timezone())):
        raise forms.ValidationError(_("This time does not exist, because the clocks went forward."))
    if found[0] > timezone.now():
        raise forms.ValidationError(_("This time is in the future."))
    return found[0]
