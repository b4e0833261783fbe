from django.urls import reverse
from django.utils.translation import gettext as _

from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.methods import has_model_files
from core.models import Site
from core.web.attention import Matter, watches
from recognition.models import GalleryState
from vision.methods import METHODS, OFFLINE_METHOD


@watches(Can.WATCH_SITE)
def method(request: AccountRequest) -> Matter | None:
    if GalleryState.load().untrainable:
        text = _(
            "The chosen method cannot be trained: it needs at least two people, with several captures each."
        )
        page, action = "method-settings", _("Choose a method")
    elif not METHODS[Site.load().method or OFFLINE_METHOD].model_files and not has_model_files():
        text = _("The model files are not installed, so this site misses more faces.")
        page, action = "model-files", _("Install them")
    else:
        return None
    return Matter(text, reverse(page) if request.user.can[Can.MANAGE_SETTINGS] else "", action, urgent=True)
