from django.urls import reverse
from django.utils.translation import gettext as _

from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.web.attention import Matter, watches
from integrations.mqtt.models import Broker


@watches(Can.MANAGE_SETTINGS, slow=True)
def broker_in_trouble(request: AccountRequest) -> Matter | None:
    if not (broker := Broker.objects.exclude(problem="").order_by("retired").first()):
        return None
    if broker.retired:
        text = _("An MQTT broker that you no longer use still holds people's names.")
    else:
        text = _("Messages are not reaching the MQTT broker.")
    return Matter(text, reverse("mqtt"), _("See why"))
