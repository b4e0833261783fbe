"""Forms with which operators add, correct and complete entries."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from datetime import time as Clock
from typing import Any

from django import forms
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from attendance.check_ins import check_time
from attendance.models import AttendanceSettings, CheckIn, Direction
from attendance.pages.clock_form import ClockForm
from attendance.pages.filters import PlaceChoice
from attendance.stays import SAME_ARRIVAL
from core.local_time import DAY, PLAUSIBLE_DATES
from core.web.forms import DateInput, Ticked, TimeInput
from enrollment.people.models import Person, PersonQuerySet


class ReasonForm(forms.Form):
    reason = forms.CharField(label=_("Reason"), max_length=500)


class TimeForm(ClockForm, ReasonForm):
    field_order = ["direction", "date", "time", "occurrence", "reason"]

    time = forms.TimeField(label=_("Time"), widget=TimeInput)

    def resolve(self, day: date, clock: Clock) -> datetime:
        check_time(at := super().resolve(day, clock))
        return at


class EntryForm(TimeForm):
    direction = forms.ChoiceField(label=_("Direction"), choices=Direction.choices)
    date = forms.DateField(label=_("Date"), widget=DateInput, validators=PLAUSIBLE_DATES)


class AddForm(PlaceChoice, EntryForm):
    no_place = _("Not known")

    def __init__(self, offered: PersonQuerySet, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["people"] = Ticked(offered, error_messages={"required": _("Tick at least one person.")})

    def clean(self) -> None:
        if not self.errors:
            self.at = self.resolve(self.cleaned_data["date"], self.cleaned_data["time"])


class CorrectForm(EntryForm):
    """For one entry or several. With several, an empty field leaves each entry's own value."""

    def __init__(self, entries: Sequence[CheckIn], data: Any) -> None:
        super().__init__(data)
        self.entries = entries
        self.changes: list[tuple[CheckIn, str, datetime]] = []
        if len(entries) == 1:
            local = timezone.localtime(entries[0].at)
            self.initial = {"direction": entries[0].direction, "date": local.date(), "time": local.time()}
            return
        self.fields["direction"] = forms.ChoiceField(
            label=_("Direction"), choices=[("", _("Unchanged")), *Direction.choices]
        )
        for name in ("direction", "date", "time"):
            self.fields[name].required = False

    def clean(self) -> None:
        if self.errors:
            return
        asked = self.cleaned_data
        for entry in self.entries:
            direction, at = asked["direction"] or entry.direction, entry.at
            if asked["date"] or asked["time"]:
                local = timezone.localtime(at)
                typed = self.resolve(asked["date"] or local.date(), asked["time"] or local.time())
                at = at if typed == at.replace(second=0, microsecond=0) else typed
            if (direction, at) != (entry.direction, entry.at):
                self.changes.append((entry, direction, at))
        if not self.changes:
            raise forms.ValidationError(_("Nothing is different. Change the direction, date or time."))
        self._keep_stays_in_order()

    def _keep_stays_in_order(self) -> None:
        longest = AttendanceSettings.load().longest_stay
        corrected = {
            (old.person_id, old.direction, old.at): (direction, at) for old, direction, at in self.changes
        }
        for entry, direction, at in self.changes:
            if direction != entry.direction or entry.gap > longest:
                continue
            arriving = direction == Direction.IN
            half = (Direction.OUT, entry.at + entry.gap) if arriving else (Direction.IN, entry.at - entry.gap)
            other_direction, other_at = corrected.get((entry.person_id, *half), half)
            if other_direction != direction and (other_at <= at if arriving else at <= other_at):
                message = _("%(name)s would check out before checking in. Correct both entries, or void one.")
                raise forms.ValidationError(message, params={"name": entry.person.name})


class CompleteForm(TimeForm):
    """Adds the missing half of each entry, all at one time of day.

    With 06:00, a check-in on Monday at 22:00 gets its check-out on Tuesday.
    """

    def __init__(self, entries: Sequence[CheckIn], longest: timedelta, data: Any) -> None:
        super().__init__(data)
        self.entries, self.longest = entries, longest
        self.additions: list[tuple[Person, str, datetime]] = []

    def clean(self) -> None:
        if self.errors:
            return
        clock = self.cleaned_data["time"]
        for entry in self.entries:
            local = timezone.localtime(entry.at)
            if entry.direction == Direction.IN:
                other, day = Direction.OUT, local.date() if clock > local.time() else local.date() + DAY
            else:
                other, day = Direction.IN, local.date() if clock < local.time() else local.date() - DAY
            at = self.resolve(day, clock)
            if abs(at - entry.at) > self.longest:
                message = _("That would give %(name)s a stay of over %(hours)d hours.")
                hours = self.longest // timedelta(hours=1)
                raise forms.ValidationError(message, params={"name": entry.person.name, "hours": hours})
            between = entry.person.check_ins.valid().filter(
                at__gt=min(at, entry.at), at__lt=max(at, entry.at)
            )
            came_again = Q(at__gt=entry.at + SAME_ARRIVAL)
            if between.filter(Q(direction=Direction.OUT) | Q(gap__lte=self.longest) | came_again).exists():
                message = _("That time lies in or beyond another stay of %(name)s.")
                raise forms.ValidationError(message, params={"name": entry.person.name})
            self.additions.append((entry.person, other, at))
