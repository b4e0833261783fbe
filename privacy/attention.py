from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.web.attention import Matter, count_of, watches
from enrollment.people.filters import visible_people
from privacy.expiry import expiring


@watches(Can.CHANGE_PEOPLE)
def expiring_faces(request: AccountRequest) -> Matter | None:
    if not (count := count_of(expiring(visible_people(request)))):
        return None
    text = ngettext(
        "%d face is unused and will soon be removed.", "%d faces are unused and will soon be removed.", count
    )
    return Matter(text % count, reverse("expiring-faces"), _("Review"), count, urgent=True)
