"""The forms with which a person asks for leave or a correction."""

from datetime import date as Day
from datetime import datetime, time
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from attendance.models import AttendanceSettings, CheckIn, Direction
from attendance.my_hours.models import Request
from attendance.pages.clock_form import ClockForm
from attendance.pages.leave_form import LeaveForm
from core.local_time import DAY, PLAUSIBLE_DATES, moment
from core.web.forms import DateInput, TimeInput
from enrollment.people.models import Person


class LeaveRequestForm(LeaveForm):
    @property
    def asked(self) -> Request:
        return Request.for_leave(self.excuse)


class CorrectionForm(ClockForm):
    """For missing entries, or with `entry` for one that is wrong. Once valid, `asked` is the request."""

    field_order = ["date", "arrived", "left", "occurrence", "note"]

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
            if arrived and left:
                asked.arrived, asked.left = self._stay(day, arrived, left)
            elif arrived:
                asked.arrived = self._half(Direction.IN, day, arrived)
            else:
                asked.left = self._half(Direction.OUT, day, left)
        days = [
            timezone.localdate(at) for at in (asked.arrived, asked.left, self.entry and self.entry.at) if at
        ]
        asked.first, asked.last = min(days), max(days)

    def _stay(self, day: Day, arrived: time, left: time) -> tuple[datetime, datetime]:
        if arrived == left:
            raise forms.ValidationError(_("The two times are the same."))
        if arrived < left:
            return self.resolve(day, arrived), self.resolve(day, left)
        if self.entry and self.entry.direction == Direction.OUT and day == timezone.localdate(self.entry.at):
            day -= DAY  # the form opened on the morning on which that night ended
        return self.resolve(day, arrived), self.resolve(day + DAY, left)

    def _half(self, direction: Direction, day: Day, clock: time) -> datetime:
        """Someone who came on Monday at 22:00 and says that they left at 06:00 means Tuesday."""
        zone, longest = timezone.get_current_timezone(), AttendanceSettings.load().longest_stay
        onward = 1 if direction == Direction.OUT else -1  # a check-out comes after its check-in
        if entry := self.entry:
            at, in_a_stay = self.resolve(day, clock), entry.direction == direction and entry.gap <= longest
            if in_a_stay and onward * (entry.at - at) >= entry.gap:
                raise forms.ValidationError(_("You would leave before you arrived. Check the date and time."))
            return at
        across = moment(day + onward * DAY, clock, zone)
        lone = self.person.check_ins.valid().on_dates(day, day, zone).filter(gap__gt=longest)
        if across <= timezone.now() and any(
            onward * (across - other.at) <= min(longest, DAY) for other in lone.exclude(direction=direction)
        ):
            day += onward * DAY
        return self.resolve(day, clock)

    def resolve(self, day: Day, clock: time) -> datetime:
        if (at := super().resolve(day, clock)) > timezone.now():
            raise forms.ValidationError(_("This time is in the future."))
        return at
