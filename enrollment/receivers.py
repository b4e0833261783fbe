from typing import Any

from django.dispatch import receiver
from django.urls import reverse
from django.utils.translation import gettext as _

from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.signals import Notice, collect_notices
from enrollment.people.filters import WITH_STRAYS, having_strays, visible_people
from enrollment.people.models import Person


@receiver(collect_notices)
def held_notice(request: AccountRequest, **kwargs: Any) -> Notice | None:
    if request.user.can[Can.CHANGE_PEOPLE] and Person.objects.active().filter(held_for__gt=0).exists():
        text = _("A new face matches someone who is already enrolled.")
        return Notice(text, f"{reverse('people')}?status=held", _("Decide"))
    return None


@receiver(collect_notices)
def strays_notice(request: AccountRequest, **kwargs: Any) -> Notice | None:
    if request.user.can[Can.CHANGE_PEOPLE] and having_strays(visible_people(request)).exists():
        text = _("Some new photos do not match the person whom they were sent for.")
        return Notice(text, f"{reverse('people')}?status={WITH_STRAYS}", _("Check them"))
    return None
