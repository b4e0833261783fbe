"""The pages that show and change each group's pay rules."""

from decimal import Decimal
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from attendance.models import AttendanceSettings
from attendance.pay import rules, wording
from attendance.pay.minutes import MINUTES_PER_DAY
from attendance.pay.models import ROUNDING_STEPS, PayRules
from attendance.reports.sheets import decimal_hours
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.local_time import PLAUSIBLE_DATES
from core.web.forms import DateInput, Ticked, TimeInput, showing_refusals
from enrollment.people.filters import visible_groups


class HoursField(forms.DecimalField):
    """Typed in hours, kept in minutes."""

    def __init__(self, label: Any, most: int) -> None:
        super().__init__(label=label, required=False, min_value=0, max_value=most, decimal_places=2)

    def prepare_value(self, value: Any) -> Any:
        return Decimal(f"{decimal_hours(value).normalize():f}") if isinstance(value, int) else value

    def clean(self, value: Any) -> int | None:
        return None if (hours := super().clean(value)) is None else round(hours * 60)


class RulesForm(forms.Form):
    first = forms.DateField(
        label=_("From"),
        widget=DateInput,
        validators=PLAUSIBLE_DATES,
        help_text=_("Earlier days keep their rules. Rules that begin on the same day are replaced."),
    )
    break_minutes = forms.IntegerField(
        label=_("Unpaid break (minutes)"), required=False, min_value=0, max_value=MINUTES_PER_DAY
    )
    break_after = HoursField(_("On a day of over (hours)"), 24)
    daily_overtime_after = HoursField(_("Overtime after (hours a day)"), 24)
    weekly_overtime_after = HoursField(_("Overtime after (hours a week)"), 7 * 24)
    night_start = forms.TimeField(label=_("Night begins"), required=False, widget=TimeInput)
    night_end = forms.TimeField(label=_("Night ends"), required=False, widget=TimeInput)
    round_to = forms.TypedChoiceField(
        label=_("Round check-ins and check-outs to"),
        choices=lambda: [("", _("No rounding")), *((step, wording.length(step)) for step in ROUNDING_STEPS)],
        coerce=int,
        empty_value=None,
        required=False,
    )
    from_shift_start = forms.BooleanField(label=_("Do not count time before a shift's start"), required=False)
    public_holidays = forms.BooleanField(label=_("Count time on public holidays apart"), required=False)

    def clean(self) -> None:
        asked = self.cleaned_data
        if not self.errors and (asked["break_minutes"] is None) != (asked["break_after"] is None):
            raise forms.ValidationError(
                _("Give both the length of the break and the hours after which it is due.")
            )


@needs(Can.SEE_ATTENDANCE)
def overview(request: AccountRequest) -> HttpResponse:
    today, groups = timezone.localdate(), []
    for group in visible_groups(request).prefetch_related("pay_rules"):
        own = sorted(group.pay_rules.all(), key=lambda row: row.first)
        begun = [row for row in own if row.first <= today]
        coming = own[len(begun)].first if len(own) > len(begun) else None
        groups.append((group, rules.rules_of(begun[-1]) if begun else None, coming))
    week_starts = WEEKDAYS[AttendanceSettings.load().week_starts - 1]
    return render(request, "attendance/pay/rules.html", {"groups": groups, "week_starts": week_starts})


@needs(Can.CHANGE_ATTENDANCE)
def of_group(request: AccountRequest, pk: int) -> HttpResponse:
    group = get_object_or_404(visible_groups(request), pk=pk)
    rows = group.pay_rules.order_by("-first")
    if "delete" in request.POST:
        for row in _ticked(rows, request.POST.getlist("delete")):
            rules.delete(row, request.user)
        return redirect(request.path)
    latest = rows.values(*rules.OFF).first() or {}
    form = RulesForm(request.POST or None, initial={**latest, "first": timezone.localdate()})
    with showing_refusals(form):
        if form.is_valid():
            chosen = {name: form.cleaned_data[name] for name in rules.OFF}
            rules.save(group, form.cleaned_data["first"], chosen, request.user)
            messages.success(request, _("Saved."))
            return redirect(request.path)
    context = {"group": group, "form": form, "versions": [(row.pk, rules.rules_of(row)) for row in rows]}
    return render(request, "attendance/pay/group_rules.html", context)


def _ticked(rows: Any, ids: list[str]) -> list[PayRules]:
    try:
        return list(Ticked(rows).clean(ids))
    except forms.ValidationError:  # deleted meanwhile
        return []
