from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from attendance.models import AttendanceSettings, CheckIn
from attendance.pay import late_entries
from attendance.pay.models import ClosedPeriod
from attendance.reports import misfits
from attendance.schedules.models import Shift
from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.local_time import DAY
from core.web.attention import Matter, count_of, watches
from enrollment.people.filters import AboutPeople

PERIODS_WATCHED = 3  # the latest closed ones. An older one's own page still lists its late entries


@watches(Can.CHANGE_ATTENDANCE, slow=True)
def to_correct(request: AccountRequest) -> Matter | None:
    """Counts the entries that the page "To correct" lists when it has no filter."""
    settings = AttendanceSettings.load()
    if not settings.people_check_out:
        return None
    entries = AboutPeople({}, CheckIn.objects.all(), request=request).qs
    count = count_of(entries.filter(pk__in=CheckIn.objects.incomplete(settings.longest_stay)))
    if Shift.objects.exists():
        count += len(misfits.latest(entries, settings.longest_stay, timezone.get_current_timezone())[0])
    if not count:
        return None
    text = ngettext(
        "%d entry lacks its other half or fits no shift.",
        "%d entries lack their other half or fit no shift.",
        count,
    )
    return Matter(text % count, reverse("incomplete-entries"), _("Correct"), count)


@watches(Can.REOPEN_PERIODS, slow=True)
def late_for_a_closed_period(request: AccountRequest) -> Matter | None:
    """Only for a week after each change, since an administrator may choose to leave the period closed."""
    lately = timezone.now() - 7 * DAY
    text = _("Entries were added to or voided in a closed period, and do not count until it is reopened.")
    for closed in ClosedPeriod.objects.reverse()[:PERIODS_WATCHED]:
        late = late_entries.changed_since(closed).on_dates(closed.first, closed.last, closed.zone)
        if late.filter(Q(created_at__gte=lately) | Q(voided_at__gte=lately)).exists():
            return Matter(text, closed.late_entries_url, _("Late entries"))
    return None
