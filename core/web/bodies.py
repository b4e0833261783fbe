"""A request's body is measured, and given room in memory, before any of it is parsed."""

import io
from contextlib import ExitStack
from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _

from core.web.errors import Refusal
from core.web.limits import DEFAULT_BODY_BYTES, memory_for

PIECE_BYTES = 2**18


def admit(request: HttpRequest, view: Any, held: ExitStack) -> None:
    """Raise a `Refusal` if the body is more than this view takes. Its memory is kept in `held`."""
    limit = DEFAULT_BODY_BYTES
    if "json" not in (request.content_type or ""):  # parsed, it takes many times its size
        limit = getattr(getattr(view, "cls", view), "max_body_bytes", limit)
    if request.META.get("HTTP_TRANSFER_ENCODING", "").lower() == "chunked":
        _gather_chunks(request, limit, held)
        return
    length = str(request.META.get("CONTENT_LENGTH") or 0)
    if not (length.isascii() and length.isdecimal()):
        raise _malformed()
    _make_room(int(length), int(length), limit, held)


def _make_room(more: int, total: int, limit: int, held: ExitStack) -> None:
    if total > limit:
        detail = _("The upload is too large: the limit is %d MB.") % (limit // 2**20)
        raise Refusal("too_many_bytes", detail, 413)
    if total > DEFAULT_BODY_BYTES:  # frames are always let in
        held.enter_context(memory_for(more))


def _gather_chunks(request: Any, limit: int, held: ExitStack) -> None:
    """Django takes a body of no stated length for an empty one, and many HTTP libraries send those."""
    body = io.BytesIO()
    while piece := _next_piece(request):
        _make_room(body.write(piece), body.tell(), limit, held)
    request.META["CONTENT_LENGTH"] = str(body.tell())
    body.seek(0)
    request._stream = body


def _next_piece(request: HttpRequest) -> bytes:
    try:
        return request.META["wsgi.input"].read(PIECE_BYTES)
    except Exception as error:  # each server has its own
        raise _malformed() from error


def _malformed() -> Refusal:
    return Refusal("bad_request", _("The body's length is malformed, or far past the limit."))
