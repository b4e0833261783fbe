"""Bulk writes in short transactions, so that a check-in never waits long for the database."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import QuerySet

LONGEST_REST_SECONDS = 0.11  # a writer that waits for SQLite tries again every 0.1 s
IDS_IN_A_QUERY = 900

T = TypeVar("T")


@contextmanager
def step() -> Iterator[None]:
    """Run a transaction, and then pause.

    SQLite does not queue writers, so others get in only during the pause.
    """
    started = time.monotonic()
    with transaction.atomic():
        yield
    time.sleep(min(time.monotonic() - started, LONGEST_REST_SECONDS))


def in_steps(write: Callable[[list[T]], object], rows: Iterable[T], size: int = 500) -> None:
    rest = iter(rows)
    while some := list(islice(rest, size)):
        with step():
            write(some)


def change_in_steps(change: Callable[[QuerySet[Any]], object], rows: QuerySet[Any]) -> None:
    """Update or delete these rows."""
    ids = list(rows.order_by().values_list("pk", flat=True))
    in_steps(lambda some: change(rows.model._base_manager.filter(pk__in=some)), ids)


def chunks(ids: Iterable[int]) -> Iterator[list[int]]:
    """The ids in ascending order, in lists that are short enough for one `pk__in`."""
    ordered = sorted(ids)
    return (ordered[start : start + IDS_IN_A_QUERY] for start in range(0, len(ordered), IDS_IN_A_QUERY))
