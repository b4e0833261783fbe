"""Clearing deleted bytes out of SQLite's files.

`secure_delete` zeroes a deleted row, but not the copies that it left on other pages when they were
rebalanced, nor those in the write-ahead log. So those copies are zeroed, and then the log is emptied.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Exists
from django.utils.translation import gettext_lazy as _

from core.jobs.queue import NotYet, enqueue, every, job, pending_jobs
from core.storage import blanking, scratch
from core.storage.upgrades import sqlite_path
from recognition.models import GalleryChange
from recognition.tasks import retrain

READER_WAIT_MILLISECONDS = 100


class RetrainingFailed(Exception):
    """The stored gallery still holds the face."""


def request_scrub() -> None:
    """Call this in the transaction that removes a face. Until the scrub is done, it counts as pending."""
    enqueue(scrub, delay=settings.SETTLE_SECONDS)


@job(_("Clearing a removed face from the disk"))
def scrub() -> None:
    untrained = GalleryChange.objects.filter(reason=GalleryChange.Reason.REMOVAL)
    if untrained.filter(Exists(pending_jobs().filter(task=retrain.name))).exists():
        raise NotYet(settings.SETTLE_SECONDS / 4)
    if untrained.exists():
        raise RetrainingFailed
    blank_pages()
    enqueue(empty_log)


@every(timedelta(days=1), _("Clearing deleted rows from the disk"))
def blank_pages() -> None:
    """Zero the gaps in SQLite's pages. It also runs daily, for rows that expired or were replaced."""
    if connection.vendor == "sqlite":
        transaction.on_commit(_blank)  # it needs the write lock


@every(timedelta(seconds=15), _("Emptying the database's log"))
def empty_log() -> None:
    """Empty the write-ahead log. It also runs on a timer, since processed uploads leave copies there."""
    if not scratch.remove_leftovers():  # a backup that began before the removal has a copy there
        raise NotYet(1)
    if connection.vendor == "sqlite":
        transaction.on_commit(_truncate_log)


def _blank() -> None:
    done = subprocess.run([sys.executable, "-I", "-S", blanking.__file__, sqlite_path()], check=False)
    if done.returncode == blanking.BUSY:
        raise NotYet(1)
    done.check_returncode()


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
