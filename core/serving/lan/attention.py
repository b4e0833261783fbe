from django.urls import reverse
from django.utils.translation import gettext as _

from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.serving.lan import state
from core.web.attention import Matter, watches


@watches(Can.WATCH_SITE)
def changed_address(request: AccountRequest) -> Matter | None:
    if state.network and (warnings := state.load().warnings()):
        return Matter(" ".join(warnings), reverse("address"), _("What to do"), urgent=True)
    return None
