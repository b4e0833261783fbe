from typing import Any

from django.dispatch import receiver
from django.urls import reverse
from django.utils.translation import gettext as _

from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.serving.lan import state
from core.signals import Notice, collect_notices


@receiver(collect_notices)
def changed_address(request: AccountRequest, **kwargs: Any) -> Notice | None:
    if state.network and request.user.can[Can.WATCH_SITE] and (warnings := state.load().warnings()):
        return Notice(" ".join(warnings), reverse("address"), _("What to do"))
    return None
