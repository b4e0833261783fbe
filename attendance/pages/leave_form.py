"""The form with which an operator gives leave, and a person asks for it."""

from datetime import date
from typing import Any

from django import forms
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from attendance.pages.filters import check_order
from attendance.schedules.models import Excuse, LeaveKind, Part, Shift
from attendance.schedules.rota import Rota
from attendance.templatetags.attendance import times
from core.local_time import DAY, LATEST, PLAUSIBLE_DATES
from core.web.forms import DateInput
from enrollment.people.models import Person

SHIFTS_OFFERED_FOR = 92 * DAY  # after they have ended


class LeaveForm(forms.Form):
    """Once it is valid, `excuse` is the leave, not yet stored."""

    kind = forms.ModelChoiceField(
        LeaveKind.objects.filter(offered=True), label=_("Kind of leave"), empty_label=None
    )
    first = forms.DateField(label=_("First day"), widget=DateInput, validators=PLAUSIBLE_DATES)
    last = forms.DateField(
        label=_("Last day"),
        required=False,
        widget=DateInput,
        validators=PLAUSIBLE_DATES,
        help_text=_("Leave it empty for one day."),
    )
    part = forms.ChoiceField(label=_("Part of the day"), required=False)
    note = forms.CharField(label=_("Note"), required=False, max_length=200)

    def __init__(self, person: Person, data: Any) -> None:
        super().__init__(data)
        self.person = person
        theirs = Q(person=person) | Q(group__in=person.memberships.values("group"))
        shifts = Shift.objects.between(timezone.localdate() - SHIFTS_OFFERED_FOR, LATEST).filter(theirs)
        # By name, since each edit of a shift makes another row. The date then says which row is meant.
        names = dict.fromkeys(_name(shift) for shift in shifts.order_by("start", "name"))
        part: Any = self.fields["part"]
        part.choices = [*Part.choices, *((name, _("Only %(shift)s") % {"shift": name}) for name in names)]

    def clean(self) -> None:
        if self.errors:
            return
        asked = self.cleaned_data
        first, last, part = asked["first"], asked["last"] or asked["first"], asked["part"] or Part.WHOLE
        check_order(first, last)
        self.excuse = Excuse(
            person=self.person, kind=asked["kind"], first=first, last=last, note=asked["note"]
        )
        if part in Part.values:
            self.excuse.part = part
        else:
            self.excuse.shift = self._shift_named(part, first, last)

    def _shift_named(self, name: str, first: date, last: date) -> Shift:
        if first != last:
            raise forms.ValidationError(_("Leave for a single shift is for one day."))
        timetables = Rota(first, first, timezone.get_current_timezone()).timetables([self.person])
        for one in timetables[self.person.pk].by_date.get(first, ()):
            if _name(one.shift) == name:
                return one.shift
        raise forms.ValidationError(_("That shift is not planned for that day."))


def _name(shift: Shift) -> str:
    """The value that the form sends for a shift. It is untranslated, and never equals a `Part`'s value."""
    return f"{shift.name} ({times(shift)})" if shift.start else f"“{shift.name}”"
