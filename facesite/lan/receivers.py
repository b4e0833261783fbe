from typing import Any

from django.dispatch import receiver
from django.urls import reverse
from django.utils.translation import gettext as _

from facesite.access import AccountRequest
from facesite.lan import state
from facesite.signals import Notice, collect_notices


@receiver(collect_notices)
def changed_address(request: AccountRequest, **kwargs: Any) -> Notice | None:
    if state.authority and request.user.is_operator and (warnings := state.load().warnings()):
        return Notice(" ".join(warnings), reverse("address"), _("What to do"))
    return None
