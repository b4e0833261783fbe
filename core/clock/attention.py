from django.urls import reverse
from django.utils.translation import gettext as _

from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.clock import trust
from core.web.attention import Matter, watches


@watches(Can.MANAGE_SETTINGS)
def date_jumped(request: AccountRequest) -> Matter | None:
    if not trust.has_jumped():
        return None
    text = _("The server's date has jumped, so old records are not being removed.")
    return Matter(text, reverse("clock"), _("Check the date"), urgent=True)
