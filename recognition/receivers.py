from contextlib import suppress
from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from core.jobs.queue import Priority
from core.signals import collect_health, starting
from core.web.errors import Unavailable
from enrollment import signals
from recognition.gallery import live_matcher, recheck_who_is_known
from recognition.model_downloads import fetch_in_background, growing_waits
from recognition.models import GalleryChange, GalleryState
from recognition.tasks import request_retraining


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
