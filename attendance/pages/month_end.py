"""Months and pay periods: what is still open, closing, and reopening."""

from datetime import date
from itertools import islice
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.formats import get_format
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from attendance.pages import entries
from attendance.pages.filters import Dates
from attendance.pay import closing, late_entries, unsettled
from attendance.pay.models import ClosedPeriod
from attendance.reports.timesheets import Period
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.local_time import DAY
from core.web.errors import Refusal
from core.web.paging import paginate
from enrollment.people.filters import visible_people, visible_rows

MONTHS_LISTED = 12
MOST_CHANGES_LISTED = 200


class PayPeriodForm(Dates):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for field in self.fields.values():
            field.required = True

    def clean(self) -> None:
        super().clean()
        if (
            not self.errors
            and (self.cleaned_data["to"] - self.cleaned_data["from"]).days >= closing.MOST_DAYS
        ):
            raise forms.ValidationError(_("Choose up to %d days at a time.") % closing.MOST_DAYS)


class CsvForm(forms.Form):
    separator = forms.ChoiceField(
        label=_("Separator"),
        choices=[(",", _("Comma")), (";", _("Semicolon")), ("tab", _("Tab"))],
    )
    decimal = forms.ChoiceField(
        label=_("Decimal mark"), choices=[(".", _("Point (7.50)")), (",", _("Comma (7,50)"))]
    )


@needs(Can.SEE_ATTENDANCE)
def periods(request: AccountRequest) -> HttpResponse:
    """Every closed period, and what is open of the last twelve months."""
    closed, today = list(ClosedPeriod.objects.all()), timezone.localdate()
    rows: list[tuple[date, date, ClosedPeriod | None]] = [(one.first, one.last, one) for one in closed]
    last = (today.replace(day=1) + 31 * DAY).replace(day=1) - DAY
    for _month in range(MONTHS_LISTED):
        first = since = last.replace(day=1)
        for one in closed:
            if one.first <= last and one.last >= since:
                rows += [(since, one.first - DAY, None)] if since < one.first else []
                since = one.last + DAY
        rows += [(since, last, None)] if since <= last else []
        last = first - DAY
    page = paginate(request, sorted(rows, key=lambda row: row[0], reverse=True))
    return render(
        request, "attendance/pay/periods.html", {"page": page, "form": PayPeriodForm(), "today": today}
    )


@needs(Can.SEE_ATTENDANCE)
def one_period(request: AccountRequest) -> HttpResponse:
    if not (form := PayPeriodForm(request.GET)).is_valid():
        return render(request, "attendance/pay/periods.html", {"form": form})
    first, last = form.cleaned_data["from"], form.cleaned_data["to"]
    period = Period(first, last, timezone.get_current_timezone())
    page = paginate(request, period.relevant(visible_people(request)))
    closed = ClosedPeriod.objects.filter(first=first, last=last).first()
    with_commas = get_format("DECIMAL_SEPARATOR") == ","
    context: dict[str, Any] = {
        "period": period,
        "closed": closed,
        "page": page,
        "sheets": period.sheets(page.rows),
        "csv": CsvForm(initial={"separator": ";", "decimal": ","} if with_commas else {}),
    }
    if closed:
        context["late"] = visible_rows(request, late_entries.of(closed)).count()
    elif page.number == 1:
        context |= {"matters": unsettled.matters(request, period), "obstacle": closing.obstacle(first, last)}
    return render(request, "attendance/pay/period.html", context)


@needs(Can.RUN_WHOLE_SITE)
@require_POST
def close(request: AccountRequest) -> HttpResponse:
    if not (form := PayPeriodForm(request.POST)).is_valid():
        raise Refusal("invalid", gettext("Choose the period's first and last day."))
    closed = closing.close(form.cleaned_data["from"], form.cleaned_data["to"], request.user)
    messages.success(request, _("The period is closed. Its figures and its export now stay as they are."))
    return redirect(closed)


@needs(Can.SEE_ATTENDANCE)
def late(request: AccountRequest) -> HttpResponse:
    asked = form.cleaned_data if (form := PayPeriodForm(request.GET)).is_valid() else None
    if not (closed := asked and ClosedPeriod.objects.filter(first=asked["from"], last=asked["to"]).first()):
        return redirect("month-end")
    page = entries.page_of(request, visible_rows(request, late_entries.of(closed)))
    return render(request, "attendance/pay/late.html", {"closed": closed, "page": page})


@needs(Can.REOPEN_PERIODS)
def reopen(request: AccountRequest, pk: int) -> HttpResponse:
    closed = get_object_or_404(ClosedPeriod, pk=pk)
    if request.method == "POST":
        closing.reopen(closed, request.user)
        messages.success(request, _("The period is open again. Close it when its figures are right."))
        return redirect(closed)
    changes = closing.changes(closed, visible_people(request))
    context = {"closed": closed, "changes": list(islice(changes, MOST_CHANGES_LISTED))}
    return render(request, "attendance/pay/reopen.html", context | {"more": sum(1 for _one in changes)})
