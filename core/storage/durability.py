"""Skipping the disk sync for writes whose loss in a power cut does no harm, such as a frame's progress."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection


@contextmanager
def without_waiting_for_disk(synchronous: str = "NORMAL") -> Iterator[None]:
    """SQLite has one writer at a time, so on a slow disk every kiosk would queue behind each frame's sync.

    The file stays consistent, and the next ordinary commit makes these writes durable too.
    "OFF" gives no such promise, and is only for making a temporary copy.
    """
    if connection.vendor != "sqlite" or connection.in_atomic_block:  # SQLite refuses it in a transaction
        yield
        return
    with connection.cursor() as cursor:
        [usual] = cursor.execute("PRAGMA synchronous").fetchone()
        cursor.execute(f"PRAGMA synchronous = {synchronous}")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA synchronous = {usual}")
