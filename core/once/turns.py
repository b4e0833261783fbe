"""A named lock across processes, for slow work such as checking a password.

It is a row and not a transaction, since on SQLite an open transaction would hold up every check-in.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import IntegrityError
from django.utils import timezone

from core.once.models import Turn
from core.storage.durability import without_waiting_for_disk
from core.tokens import digest

LONGEST_TURN = timedelta(seconds=30)  # after this its holder is taken to have crashed
POLL_SECONDS = 0.05


@contextmanager
def one_at_a_time(name: str) -> Iterator[None]:
    while not (turn := _take(digest(name))):
        time.sleep(POLL_SECONDS)
    try:
        yield
    finally:
        with without_waiting_for_disk():
            turn.delete()


@without_waiting_for_disk()
def _take(name: str) -> Turn | None:
    try:
        turn, taken = Turn.objects.get_or_create(name=name)
    except IntegrityError:  # another took it and gave it back meanwhile
        return None
    if abs(timezone.now() - turn.taken_at) > LONGEST_TURN:
        turn.delete()
        return None
    return turn if taken else None
