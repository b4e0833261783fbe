"""One person's workday, with each step from its entries to its paid minutes."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from attendance.pay import wording
from attendance.pay.minutes import moment_of
from attendance.reports.sheets import Day, Sheet
from attendance.reports.timesheets import Period
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.local_time import PLAUSIBLE_DATES
from enrollment.people.filters import visible_people


class WhichDay(forms.Form):
    date = forms.DateField(validators=PLAUSIBLE_DATES)

    def __init__(self, request: AccountRequest) -> None:
        super().__init__(request.GET)
        self.fields["person"] = forms.ModelChoiceField(visible_people(request))


@needs(Can.SEE_ATTENDANCE)
def workday(request: AccountRequest) -> HttpResponse:
    if not (which := WhichDay(request)).is_valid():
        return redirect("timesheet")
    person, when = which.cleaned_data["person"], which.cleaned_data["date"]
    period = Period(when, when, timezone.get_current_timezone())
    # A closed period keeps the records of two people apart, also once they are merged.
    sheets = period.stream(period.relevant(visible_people(request).filter(pk=person.pk)))
    records = [_explained(sheet, sheet.days[when]) for sheet in sheets if when in sheet.days]
    context = {"person": person, "when": when, "period": period, "records": records}
    return render(request, "attendance/pay/workday.html", context | {"week": period.settings.week_of(when)})


def _explained(sheet: Sheet, day: Day) -> dict[str, Any]:
    if not (day.rules and day.pay):
        return {"sheet": sheet, "day": day}
    return {
        "sheet": sheet,
        "day": day,
        "steps": list(wording.steps(day.minutes, day.rules, day.pay)),
        "counted": [(moment_of(began), moment_of(ended)) for began, ended in day.pay.spans],
    }
