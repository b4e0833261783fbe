"""Getting the missing model files while the site runs, and moving to the method that waits for them."""

import logging
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.utils.translation import gettext_lazy as _

from core import model_store
from core.accounts import audit
from core.jobs.queue import NotYet, Priority, enqueue, job
from core.methods import get_method
from core.models import Site
from recognition.tasks import switch_method
from vision.methods import METHODS
from vision.model_files import ModelFilesError

logger = logging.getLogger(__name__)

FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 5, 3600


def growing_waits() -> Iterator[float]:
    wait = FIRST_WAIT_SECONDS
    while True:
        yield wait
        wait = min(2 * wait, LONGEST_WAIT_SECONDS)


def fetch_in_background(waits: Iterable[float] = (0,)) -> None:
    """Try once for each of `waits`. It is a thread, not a job, because every machine needs its own copy."""

    def keep_trying() -> None:
        for wait in waits:
            with closing(connection), suppress(DatabaseError):
                if _fetch_missing():
                    return
            time.sleep(wait)

    transaction.on_commit(threading.Thread(target=keep_trying, name="models", daemon=True).start)


def _fetch_missing() -> bool:
    try:
        # Whoever names a folder has chosen that the site does not contact the hub.
        for file in model_store.REQUIRED if settings.MODELS_DIR else model_store.MODEL_FILES:
            model_store.obtain(file)
            move_if_ready()  # before the files that it can do without
    except ModelFilesError as error:
        _record(error)
        return False
    Site.objects.exclude(download_failure="").update(download_failure="")
    return True


def _record(error: ModelFilesError) -> None:
    if Site.objects.exclude(download_failure=str(error)).update(download_failure=str(error)):
        logger.warning("%s", error)


@transaction.atomic
def choose_method(name: str, actor: object) -> None:
    """Switch now, or when its model files arrive. Either replaces whatever the site was waiting for."""
    if model_store.has(*METHODS[name].model_files):
        Site.change(awaited_method="")
        switch_method(name)
    else:
        Site.change(awaited_method=name)
        fetch_in_background()
    audit.record(actor, audit.Action.CHANGED_SETTINGS, detail=f"method {name}")


def move_if_ready() -> None:
    name = Site.load().awaited_method
    if name and all(map(model_store.has, METHODS[name].model_files)):
        enqueue(take_up_awaited_method, priority=Priority.BACKGROUND)


@job(_("Moving to the method whose model files arrived"))
def take_up_awaited_method() -> None:
    if not (name := Site.load().awaited_method):
        return
    try:
        get_method(name)  # a worker on another machine needs the files too
    except ModelFilesError as error:
        _record(error)
        raise NotYet(LONGEST_WAIT_SECONDS) from error
    with transaction.atomic():
        if Site.objects.filter(awaited_method=name).update(awaited_method=""):
            choose_method(name, "model files")
