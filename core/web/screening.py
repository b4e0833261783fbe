"""Headers that would cost far more to parse than to send are turned away before Django reads them.

Python splits a header's parameters, and unquotes a cookie, in time that grows with its length times the
number of its separators.
"""

import codecs
import io
from collections.abc import Callable
from typing import Any

from django.core.files.uploadhandler import FileUploadHandler
from django.http.multipartparser import MultiPartParser, MultiPartParserError
from django.utils.http import parse_header_parameters
from django.utils.translation import gettext as _

from core.web.errors import Refusal
from core.web.limits import IMAGE_BODY_BYTES

REFUSAL = "facesite.refusal"  # decided before there was a request, and answered by GuardMiddleware
MAX_HEADER_BYTES = 16 * 1024
MAX_HEADER_WORK = 2**20  # about a millisecond
MAX_PART_SEPARATORS = 5000  # in the headers of all of a form's parts; a plain field has three
PART_HEAD_BYTES = 1024  # Django refuses more


def screened(application: Callable[..., Any]) -> Callable[..., Any]:
    """The WSGI application behind these checks, for any server."""

    def screen(environ: dict[str, Any], start_response: Any) -> Any:
        for name in [name for name in environ if name.startswith(("HTTP_", "CONTENT_"))]:
            if _is_costly(environ[name]):
                del environ[name]
                environ[REFUSAL] = Refusal("bad_request", _("A header of the request is too long."), 431)
        if not _is_readable(environ.get("CONTENT_TYPE", "")):
            environ["CONTENT_TYPE"] = "application/octet-stream"
        if environ.get("HTTP_TRANSFER_ENCODING", "").lower() == "chunked":
            _measure_chunks(environ)
        return application(environ, start_response)

    return screen


def _is_costly(header: str) -> bool:
    return len(header) > MAX_HEADER_BYTES or len(header) * sum(map(header.count, ";,\\")) > MAX_HEADER_WORK


def _is_readable(content_type: str) -> bool:
    """Whether the charset is safe.

    With one such as "hex", Django would crash before any error handler runs.
    """
    if "charset" not in content_type.lower() and "*" not in content_type:
        return True
    try:
        charset = parse_header_parameters(content_type)[1].get("charset", "utf-8")
        b"a".decode(charset, "replace")
    except (LookupError, ValueError):
        return False
    return codecs.lookup(charset).name != "punycode"  # decoding punycode takes quadratic time


def _measure_chunks(environ: dict[str, Any]) -> None:
    """Give a chunked body its length, or Django would read it as empty. `serve` does this itself."""
    body = environ["wsgi.input"].read(IMAGE_BODY_BYTES + 1)
    length = len(body) if len(body) <= IMAGE_BODY_BYTES else 2**62
    environ.update({"CONTENT_LENGTH": str(length), "wsgi.input": io.BytesIO(body)})


class PartScreen(FileUploadHandler):
    """Counts the parts of a multipart form as Django parses it, and refuses a form with too many.

    It must be the first upload handler.
    """

    def handle_raw_input(
        self, input_data: Any, META: Any, content_length: int, boundary: Any, encoding: str | None = None
    ) -> Any:
        self.source, self.separator, self.tail, self.count = input_data, b"--" + boundary, b"", 0
        return MultiPartParser(META, self, self.request.upload_handlers[1:], encoding).parse()  # type: ignore[arg-type, union-attr]

    def read(self, size: int) -> bytes:
        text = self.tail + (piece := self.source.read(size))
        for part in text.split(self.separator)[1:]:
            head = part[:PART_HEAD_BYTES].partition(b"\r\n\r\n")[0]
            self.count += 1 + head.count(b";") + head.count(b"\n")
        if self.count > MAX_PART_SEPARATORS:
            raise MultiPartParserError("The form has too many parts, or their headers too many parameters.")
        self.tail = text[-PART_HEAD_BYTES - len(self.separator) :] if len(piece) == size else b""
        return piece
