"""The pages that a person opens with their link."""

from collections.abc import Callable
from datetime import date
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.my_hours import asking, days, links
from attendance.my_hours.forms import CorrectionForm, LeaveRequestForm
from attendance.reports import leave_year, one_person
from attendance.reports.timesheets import Period
from core.accounts.access import View, public
from core.local_time import DAY, EARLIEST
from core.web.errors import Refusal
from core.web.forms import id_in, showing_refusals
from core.web.languages import for_enrolled
from enrollment.people.models import Person

ANSWERS_SHOWN_FOR = 30 * DAY


def by_link(view: Callable[[HttpRequest, Person, str], HttpResponse]) -> View:
    @wraps(view)
    def checked(request: HttpRequest, token: str) -> HttpResponse:
        if not (person := links.holder(token)):
            raise Refusal("link_spent", _("This link no longer works. Ask for a new one."), 404)
        response = view(request, person, token)
        # Keeps the link out of every Referer. With "no-referrer", forms would fail the check of their Origin.
        response["Referrer-Policy"] = "strict-origin"
        response["X-Robots-Tag"] = "noindex"
        return response

    return public(for_enrolled(checked))


@by_link
def my_hours(request: HttpRequest, person: Person, token: str) -> HttpResponse:
    if unwanted := id_in(request.POST.get("withdraw", "")):
        person.requests.open().filter(pk=unwanted).delete()
        return redirect(links.path(token))
    today = timezone.localdate()
    first = _month(request.GET.get("month", ""), today)
    following = (first + 31 * DAY).replace(day=1)
    period = Period(first, following - DAY, timezone.get_current_timezone())
    sheet = one_person.sheet(person, period)
    requests = person.requests.in_full().exclude(decided_at__lt=timezone.now() - ANSWERS_SHOWN_FOR)
    this_year = person.excuses.filter(last__gte=today.replace(month=1, day=1))
    context = {
        "person": person,
        "token": token,
        "month": first,
        "earlier": first - DAY,
        "later": following if following <= today else None,
        "sheet": sheet,
        "closed": period.closed_periods,
        "has_rules": any(day.rules for day in sheet.days.values()),
        "past": days.past(person, period),
        "coming": days.coming(person, period.zone),
        "requests": requests.order_by("-pk"),
        "year": leave_year.of_person(person),
        "leave": this_year.select_related("kind", "shift").order_by("-first"),
    }
    return render(request, "my_hours/page.html", context)


@by_link
def ask_for_correction(request: HttpRequest, person: Person, token: str) -> HttpResponse:
    wrong = request.GET.get("entry", "")
    entry = person.check_ins.valid().filter(pk=id_in(wrong) or 0).first() if wrong else None
    if wrong and not entry:  # it has been changed since their page was loaded
        return redirect(links.path(token))
    form = CorrectionForm(person, entry, request.POST or None, request.GET.get("date", ""))
    return _ask(request, token, form, "my_hours/correction.html", entry=entry)


@by_link
def ask_for_leave(request: HttpRequest, person: Person, token: str) -> HttpResponse:
    return _ask(request, token, LeaveRequestForm(person, request.POST or None), "my_hours/leave.html")


def _ask(
    request: HttpRequest, token: str, form: CorrectionForm | LeaveRequestForm, template: str, **context: Any
) -> HttpResponse:
    with showing_refusals(form):
        if form.is_valid():
            asking.ask(form.asked)
            return redirect(links.path(token))
    return render(request, template, {"form": form, "token": token, **context})


def _month(text: str, today: date) -> date:
    """The first day of a month such as 2025-03. For a future month or any other text, of this month."""
    try:
        asked = date.fromisoformat(f"{text}-01")
    except ValueError:
        asked = today
    return max(EARLIEST, min(asked, today)).replace(day=1)
