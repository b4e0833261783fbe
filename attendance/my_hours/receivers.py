from typing import Any

from django.dispatch import receiver

from attendance import signals
from attendance.my_hours.attention import waiting
from attendance.my_hours.office_views import visible_requests
from attendance.reports.timesheets import Period
from core.accounts.access import AccountRequest
from core.local_time import DAY
from core.web.attention import Matter


@receiver(signals.collect_unsettled)
def requests_to_decide(request: AccountRequest, period: Period, **kwargs: Any) -> Matter | None:
    theirs = visible_requests(request)
    # The last workday's night shift ends on the day after.
    morning_after = theirs.filter(left__gte=period.ends, left__lt=period.ends + DAY / 2)
    return waiting(theirs.between(period.first, period.last) | morning_after)
