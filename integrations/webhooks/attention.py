from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.web.attention import Matter, count_of, watches
from integrations.webhooks.models import Delivery, Webhook


@watches(Can.MANAGE_SETTINGS)
def switched_off(request: AccountRequest) -> Matter | None:
    if not (webhook := Webhook.objects.filter(gone=True).first()):
        return None
    text = _("A webhook was switched off because its receiver answered 410 Gone. It gets no more events.")
    return Matter(text, webhook.get_absolute_url(), _("See the webhook"), urgent=True)


@watches(Can.MANAGE_SETTINGS, slow=True)
def lost_events(request: AccountRequest) -> Matter | None:
    if not (count := count_of(Delivery.objects.lost())):
        return None
    text = ngettext(
        "%d event has not reached its webhook.", "%d events have not reached their webhooks.", count
    )
    return Matter(text % count, reverse("webhooks"), _("Send again"), count)
