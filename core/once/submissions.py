"""The first request to claim a submission carries it out. Its repeats wait, and are given the same reply."""

import logging
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar

from django.db import Error, IntegrityError, transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from core.once.models import Submission
from core.once.replies import Fingerprint, Reply
from core.once.turns import POLL_SECONDS
from core.storage.durability import without_waiting_for_disk
from core.web.errors import Refusal

logger = logging.getLogger(__name__)

LONGEST_WAIT = timedelta(seconds=30)  # from the start of the first request

V = TypeVar("V")


@dataclass
class Claim:
    fingerprint: Fingerprint
    acted: bool = False

    def watch_writes(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        """A database execute wrapper that sets `acted` when a write is committed.

        A request that commits nothing has done nothing, and so may be sent again.
        """
        result = execute(sql, *arguments)
        if sql.startswith(("INSERT", "UPDATE", "DELETE")):
            transaction.on_commit(lambda: setattr(self, "acted", True))
        return result


current_claim: ContextVar[Claim | None] = ContextVar("current_claim", default=None)


def repeatable(view: V) -> V:
    """Exempt a view from running once. For POSTs that do no harm twice, such as camera frames."""
    view.repeatable = True  # type: ignore[attr-defined]
    return view


def nothing_happened() -> None:
    """Let this request be sent again, although it wrote something, such as the count of failed logins."""
    if claim := current_claim.get():
        claim.acted = False


def claim_or_repeat(request: HttpRequest, fingerprint: Fingerprint) -> Claim | HttpResponse:
    while True:
        try:
            with without_waiting_for_disk():  # the action's own commit syncs this row too
                row, claimed = Submission.objects.get_or_create(pk=fingerprint.id)
        except IntegrityError:  # another claimed it and gave it up meanwhile
            continue
        if claimed:
            return Claim(fingerprint)
        age = abs(timezone.now() - row.created_at)
        if row.reply and age < Submission.REPLY_LIFETIME:
            reply = fingerprint.unseal(bytes(row.reply))
            return reply.response() if reply.is_for(request) else _already_done().response(request)
        if row.finished:
            return _already_done().response(request)
        if age > LONGEST_WAIT:
            return _unfinished().response(request)
        time.sleep(POLL_SECONDS)


def settle(claim: Claim, request: HttpRequest, response: HttpResponse) -> None:
    """Keep the reply for repeats, or give the claim up if the request was refused or did nothing."""
    row = Submission.objects.filter(pk=claim.fingerprint.id)
    try:
        with without_waiting_for_disk():
            if not claim.acted or 400 <= response.status_code < 500:
                row.delete()
                return
            kept = response if response.status_code < 500 else _unfinished().response(request)
            sealed = claim.fingerprint.seal(Reply.of(request, kept))
            row.filter(finished=False).update(finished=True, reply=sealed)
    except Error as error:  # the reply may hold a secret that is shown only now, so it must still go out
        logger.error("A reply could not be kept: %s", error)


def forget_replies() -> None:
    """Delete every stored reply. Call this in an erasure's transaction.

    Replies are encrypted, so nobody can tell which of them name the person. Requests that are still running
    will store none either, except the erasure's own.
    """
    rows = Submission.objects.filter(Q(reply__isnull=False) | Q(finished=False))
    if claim := current_claim.get():
        rows = rows.exclude(pk=claim.fingerprint.id)
    rows.update(finished=True, reply=None)


def _already_done() -> Refusal:
    detail = _("This was sent before, and has not been done again. Its result can no longer be shown.")
    return Refusal("already_done", detail, 409)


def _unfinished() -> Refusal:
    detail = _("This is still under way, or was cut short. Check what was done before you do it again.")
    return Refusal("unfinished", detail, 409)
