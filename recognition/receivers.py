from contextlib import suppress
from typing import Any

from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.jobs.queue import Priority
from core.methods import has_model_files
from core.models import Site
from core.signals import Notice, collect_health, collect_notices, starting
from core.web.errors import Unavailable
from enrollment import signals
from recognition.gallery import live_matcher, recheck_who_is_known
from recognition.model_downloads import fetch_in_background, growing_waits
from recognition.models import GalleryChange, GalleryState
from recognition.tasks import request_retraining
from vision.methods import METHODS, OFFLINE_METHOD


@receiver(signals.captures_accepted)
def train_new_captures(person_id: int, priority: int, **kwargs: Any) -> None:
    request_retraining(person_id, GalleryChange.Reason.ARRIVAL, priority)


@receiver(signals.captures_removed)
def untrain_captures(person_id: int, **kwargs: Any) -> None:
    recheck_who_is_known()
    request_retraining(person_id, GalleryChange.Reason.REMOVAL, Priority.CAMERA)


@receiver(signals.activation_changed)
def hide_or_show(**kwargs: Any) -> None:
    recheck_who_is_known()


@receiver(starting)
def load_gallery(**kwargs: Any) -> None:
    with suppress(Unavailable):  # a damaged one is being rebuilt
        live_matcher()


@receiver(starting)
def fetch_missing_model_files(**kwargs: Any) -> None:
    fetch_in_background(growing_waits())


@receiver(collect_health)
def gallery_health(**kwargs: Any) -> dict[str, Any]:
    state = GalleryState.load()
    if not state.trained_at:
        return {"gallery_age_seconds": None}
    return {
        "method": state.method,
        "gallery_age_seconds": round((timezone.now() - state.trained_at).total_seconds()),
    }


@receiver(collect_notices)
def method_notice(request: AccountRequest, **kwargs: Any) -> Notice | None:
    if not request.user.can[Can.WATCH_SITE]:
        return None
    link = reverse("method-settings") if request.user.can[Can.MANAGE_SETTINGS] else ""
    if untrainable := GalleryState.load().untrainable:
        text = _("%s cannot be trained: it needs at least two people, with several captures each.")
        return Notice(text % untrainable, link, _("Choose a method"))
    method = Site.load().method or OFFLINE_METHOD
    if not METHODS[method].model_files and not has_model_files():
        text = _("The model files are not installed, so this site uses %s, which misses more faces.")
        return Notice(text % method, link and reverse("model-files"), _("Install them"))
    return None
