"""Clearing deleted bytes out of SQLite's files.

`secure_delete` zeroes a deleted row, but not the copies that it left on other pages when they were
rebalanced, nor those in the write-ahead log. So the file is rewritten, and then the log is emptied.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Exists
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from attendance.models import CheckIn
from core.jobs.queue import NotYet, Priority, enqueue, every, job, pending_jobs
from core.models import Job, Site
from recognition.models import GalleryChange
from recognition.tasks import retrain

LARGE_BYTES = 512 * 2**20  # check-ins wait during a rewrite, so a larger file waits for a lull in them
LULL = timedelta(seconds=30)
LONGEST_WAIT_FOR_LULL = timedelta(minutes=15)
NIGHT_HOUR = 3
READER_WAIT_MILLISECONDS = 100


class RetrainingFailed(Exception):
    """The stored gallery still holds the face."""


class TooLittleDiskSpace(Exception):
    """A rewrite needs room for two more copies of the file, and must not fill the disk."""


def request_scrub() -> None:
    """Call this in the transaction that removes a face. Until the scrub is done, it counts as pending."""
    enqueue(scrub, delay=settings.SETTLE_SECONDS)


def request_routine_rewrite() -> None:
    """For what expired or was replaced. A large file is rewritten only after a face was removed."""
    if connection.vendor != "sqlite" or _file_bytes() > LARGE_BYTES:
        return
    if not Job.objects.filter(task=rewrite.name, running=False).exists():
        now = timezone.localtime(timezone=Site.load().zone)
        enqueue(rewrite, priority=Priority.BACKGROUND, delay=((NIGHT_HOUR - now.hour - 1) % 24 + 1) * 3600)


@job(_("Clearing a removed face from the disk"))
def scrub() -> None:
    untrained = GalleryChange.objects.filter(reason=GalleryChange.Reason.REMOVAL)
    if untrained.filter(Exists(pending_jobs().filter(task=retrain.name))).exists():
        raise NotYet(settings.SETTLE_SECONDS / 4)
    if untrained.exists():
        raise RetrainingFailed
    if connection.vendor != "sqlite":
        return
    if _file_bytes() > LARGE_BYTES and _should_wait_for_lull():
        raise NotYet(LULL.seconds / 10)
    rewrite()
    enqueue(empty_log)


def _should_wait_for_lull() -> bool:
    now = timezone.now()
    overdue = Job.objects.filter(task=scrub.name, created_at__lt=now - LONGEST_WAIT_FOR_LULL)
    return CheckIn.objects.filter(at__range=(now - LULL, now)).exists() and not overdue.exists()


@job(_("Rewriting the database file"))
def rewrite() -> None:
    transaction.on_commit(_vacuum)  # SQLite refuses it inside a transaction


@every(timedelta(seconds=15), _("Emptying the database's log"))
def empty_log() -> None:
    """Also on a timer, for uploads that have been processed and for whatever else was deleted."""
    if connection.vendor == "sqlite":
        transaction.on_commit(_truncate_log)


def _file_bytes() -> int:
    return _pragma("page_count")[0] * _pragma("page_size")[0]


def _vacuum() -> None:
    if shutil.disk_usage(settings.DATA_DIR).free < 2.2 * _file_bytes():
        raise TooLittleDiskSpace
    # The rewrite copies every face to a temporary file, which must not leave the data folder.
    folder = str(settings.DATA_DIR).replace("'", "''")
    _pragma(f"temp_store_directory='{folder}'")
    with _setting("temp_store", "FILE"), connection.cursor() as cursor:
        cursor.execute("VACUUM")


def _truncate_log() -> None:
    # Writers are shut out while it waits for readers, such as a backup, so it gives way quickly.
    with _setting("busy_timeout", READER_WAIT_MILLISECONDS):
        busy = _pragma("wal_checkpoint(TRUNCATE)")[0]
    if busy:
        raise NotYet(1)


@contextmanager
def _setting(name: str, value: object) -> Iterator[None]:
    [before] = _pragma(name)
    _pragma(f"{name}={value}")
    try:
        yield
    finally:
        _pragma(f"{name}={before}")


def _pragma(statement: str) -> Any:
    with connection.cursor() as cursor:
        return cursor.execute(f"PRAGMA {statement}").fetchone()
