from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.web.attention import Matter, count_of, watches
from devices.kiosks.models import Kiosk
from devices.kiosks.review_views import visible_reviews


@watches(Can.CHANGE_ATTENDANCE, slow=True)
def doubts(request: AccountRequest) -> Matter | None:
    if not (count := count_of(visible_reviews(request).waiting())):
        return None
    text = ngettext("%d visit to a kiosk is in doubt.", "%d visits to kiosks are in doubt.", count)
    return Matter(text % count, reverse("to-review"), _("Review"), count)


@watches(Can.WATCH_SITE)
def silent_kiosks(request: AccountRequest) -> Matter | None:
    paired = Kiosk.objects.filter(paired=True).only("name", "last_seen_at", "camera_down")
    if not (names := [kiosk.name for kiosk in paired if kiosk.camera_down or not kiosk.is_alive]):
        return None
    text = ngettext(
        "%(count)d kiosk is silent or has no camera: %(names)s.",
        "%(count)d kiosks are silent or have no camera: %(names)s.",
        len(names),
    )
    text %= {"count": len(names), "names": ", ".join(names)}
    return Matter(text, reverse("kiosks"), _("See the kiosks"), len(names))
