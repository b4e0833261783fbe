"""A request's body is measured, and given room in memory, before any of it is parsed."""

from contextlib import ExitStack
from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _

from core.web.errors import Refusal
from core.web.limits import DEFAULT_BODY_BYTES, TRIAL, memory_for

BODY_LIMIT = "facesite.body_limit"  # tells the server when to stop reading a body of no stated length


def admit(request: HttpRequest, view: Any, held: ExitStack) -> None:
    """Raise a `Refusal` if the body is too large for this view.

    Otherwise reserve memory until `held` closes.
    """
    # JSON has a limit of its own, since parsed into objects it takes many times its size.
    kind = "max_json_bytes" if "json" in (request.content_type or "") else "max_body_bytes"
    limit = getattr(getattr(view, "cls", view), kind, DEFAULT_BODY_BYTES)
    request.META[BODY_LIMIT] = limit
    length = str(request.META.get("CONTENT_LENGTH") or 0)
    if not (length.isascii() and length.isdecimal()):
        raise Refusal("bad_request", _("The body's length is malformed."))
    if int(length) > limit:
        detail = _("The upload is too large: the limit is %d MB.") % (limit // 2**20)
        raise Refusal("too_many_bytes", detail, 413)
    # Small bodies, such as frames, are never refused.
    if int(length) > DEFAULT_BODY_BYTES and TRIAL not in request.META:
        held.enter_context(memory_for(int(length)))
