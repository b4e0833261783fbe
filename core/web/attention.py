"""What needs attention. An app says so in its `attention` module, in functions marked `@watches`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.core.cache import cache
from django.db.models import QuerySet
from django.utils.translation import get_language

from core.accounts.access import AccountRequest
from core.accounts.models import AuditEntry
from core.accounts.permissions import Can

MOST_COUNTED = 1000
KEPT_SECONDS = 60


@dataclass(frozen=True)
class Matter:
    text: str
    url: str
    action: str
    count: int = 1
    urgent: bool = False  # shown as a banner on every page


Finder = Callable[[AccountRequest], Matter | None]


class Watch(NamedTuple):
    find: Finder
    permission: Can
    slow: bool


_watches: list[Watch] = []


def watches(permission: Can, slow: bool = False) -> Callable[[Finder], Finder]:
    """Register a function that returns a `Matter`, or None when all is well.

    It runs for every page that an account with this permission opens, and must count only what that account
    may see. If it needs more than an indexed query, pass `slow`, and its answer is cached for a minute.
    """

    def register(find: Finder) -> Finder:
        _watches.append(Watch(find, permission, slow))
        return find

    return register


def count_of(rows: QuerySet[Any]) -> int:
    """Counting stops at `MOST_COUNTED`, so that a long backlog does not slow every page."""
    return rows.order_by().values("pk")[:MOST_COUNTED].count()


def matters(request: AccountRequest, fresh: bool = False) -> list[Matter]:
    """The urgent ones first, then those about people and hours, then those about the server."""
    can = request.user.can
    own = [watch for watch in _watches if can[watch.permission]]
    found = [watch.find(request) for watch in own if not watch.slow]
    if slow := [watch.find for watch in own if watch.slow]:
        found += _kept(request, slow, fresh)
    return sorted(filter(None, found), key=lambda one: (not one.urgent, one.url.startswith("/settings")))


def _kept(request: AccountRequest, finders: list[Finder], fresh: bool) -> list[Matter | None]:
    # Any change adds an audit entry, in whichever process, and a new entry makes the cached answer stale.
    last_change = AuditEntry.objects.order_by("pk").values_list("at", flat=True).last()
    key, state = f"attention:{request.user.pk}", (last_change, request.user.created_at, get_language())
    kept_state, found = cache.get(key, (None, []))
    if fresh or kept_state != state:
        found = [find(request) for find in finders]
        cache.set(key, (state, found), KEPT_SECONDS)
    return found
