from django.db.models import F
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from attendance.models import AttendanceSettings, CheckIn
from attendance.reports import misfits
from attendance.schedules.models import Shift
from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.web.attention import Matter, count_of, watches
from enrollment.people.filters import visible_people


@watches(Can.CHANGE_ATTENDANCE, slow=True)
def to_correct(request: AccountRequest) -> Matter | None:
    """What the page "To correct" opens on."""
    settings = AttendanceSettings.load()
    if not settings.people_check_out:
        return None
    # The sum keeps the database to the index of gaps or times, and off each person's whole history.
    entries = CheckIn.objects.alias(owner=F("person_id") + 0).filter(
        owner__in=visible_people(request).values("pk")
    )
    count = count_of(entries.incomplete(settings.longest_stay))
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
