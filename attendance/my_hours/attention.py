from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from attendance.my_hours.models import RequestQuerySet
from attendance.my_hours.office_views import visible_requests
from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.web.attention import Matter, count_of, watches


@watches(Can.CHANGE_ATTENDANCE)
def open_requests(request: AccountRequest) -> Matter | None:
    return waiting(visible_requests(request))


def waiting(requests: RequestQuerySet) -> Matter | None:
    if not (count := count_of(requests.open())):
        return None
    text = ngettext("%d request waits for an answer.", "%d requests wait for an answer.", count)
    return Matter(text % count, reverse("requests"), _("Decide"), count)
