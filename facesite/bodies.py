"""A request's body is measured before any of it is parsed."""

import io
from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _

from facesite.errors import Refusal
from facesite.limits import DEFAULT_BODY_BYTES

PIECE_BYTES = 2**18


def measure(request: HttpRequest, view: Any) -> int:
    """The body's length, or a `Refusal` if it is more than this view takes."""
    limit = DEFAULT_BODY_BYTES
    if "json" not in (request.content_type or ""):  # parsed, it takes many times its size
        limit = getattr(getattr(view, "cls", view), "max_body_bytes", limit)
    if request.headers.get("Transfer-Encoding", "").lower() == "chunked":
        _gather_chunks(request, limit)
    length = str(request.META.get("CONTENT_LENGTH") or 0)
    if not (length.isascii() and length.isdecimal()):
        raise _malformed()
    if int(length) > limit:
        raise Refusal(
            "too_many_bytes", _("The upload is too large: the limit is %d MB.") % (limit // 2**20), 413
        )
    return int(length)


def _gather_chunks(request: Any, limit: int) -> None:
    """Django takes a body of no stated length for an empty one, and many HTTP libraries send those."""
    body = io.BytesIO()
    try:
        while body.tell() <= limit and (piece := request.META["wsgi.input"].read(PIECE_BYTES)):
            body.write(piece)
    except Exception as error:  # each server has its own
        raise _malformed() from error
    request.META["CONTENT_LENGTH"] = str(body.tell())
    body.seek(0)
    request._stream = body


def _malformed() -> Refusal:
    return Refusal("bad_request", _("The body's length is malformed, or far past the limit."))
