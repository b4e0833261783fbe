from typing import Any

from django.dispatch import receiver
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.signals import Notice, collect_notices
from privacy.models import FaceUse


@receiver(collect_notices)
def expiry_notice(request: AccountRequest, **kwargs: Any) -> Notice | None:
    if not request.user.can[Can.CHANGE_PEOPLE] or not (
        count := FaceUse.objects.filter(expires_at__isnull=False).count()
    ):
        return None
    text = ngettext(
        "%d face is unused and will soon be removed.", "%d faces are unused and will soon be removed.", count
    )
    return Notice(text % count, reverse("expiring-faces"), _("Review"))
