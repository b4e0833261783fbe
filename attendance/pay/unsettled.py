"""What is still open on some dates, and should be settled before they are closed."""

from collections.abc import Sequence

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from attendance import signals
from attendance.reports.sheets import Detail
from attendance.reports.timesheets import Period
from core.accounts.access import AccountRequest
from core.web.attention import Matter
from enrollment.people.filters import visible_people


def matters(request: AccountRequest, period: Period) -> list[Matter]:
    """Only about the people whom the account sees."""
    to_correct = still_in = 0
    for sheet in period.stream(period.relevant(visible_people(request)), Detail.STAYS):
        to_correct += sum(day.incomplete for day in sheet.days.values())
        still_in += any(day.still_in for day in sheet.days.values())
    found = []
    if to_correct:
        text = ngettext(
            "%(count)d day has entries to correct.", "%(count)d days have entries to correct.", to_correct
        )
        url = reverse("incomplete-entries", query={"from": period.first, "to": period.last})
        found.append(Matter(text % {"count": to_correct}, url, _("Correct"), to_correct))
    if still_in:
        text = ngettext(
            "%(count)d person has not checked out yet.",
            "%(count)d people have not checked out yet.",
            still_in,
        )
        found.append(Matter(text % {"count": still_in}, reverse("today"), _("See who is in"), still_in))
    others: Sequence[tuple[object, object]] = signals.collect_unsettled.send(
        None, request=request, period=period
    )
    return found + [matter for _receiver, matter in others if isinstance(matter, Matter)]
