from typing import Any

from django.dispatch import receiver
from django.urls import reverse
from django.utils.translation import gettext as _

from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.clock import trust
from core.signals import Notice, collect_notices


@receiver(collect_notices)
def date_jumped(request: AccountRequest, **kwargs: Any) -> Notice | None:
    if request.user.can[Can.MANAGE_SETTINGS] and trust.has_jumped():
        text = _("The server's date has jumped, so old records are not being removed.")
        return Notice(text, reverse("clock"), _("Check the date"))
    return None
