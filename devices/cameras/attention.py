from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.web.attention import Matter, watches
from devices.cameras.models import Camera, lease_window


@watches(Can.WATCH_SITE)
def cameras_down(request: AccountRequest) -> Matter | None:
    not_up = Camera.objects.filter(active=True).exclude(streaming=True, renewed_at__range=lease_window())
    if not (names := [camera.name for camera in not_up if camera.why_down]):
        return None
    text = ngettext(
        "%(count)d camera is down: %(names)s.", "%(count)d cameras are down: %(names)s.", len(names)
    )
    text %= {"count": len(names), "names": ", ".join(names)}
    return Matter(text, reverse("cameras"), _("See the cameras"), len(names))
