"""Between cheroot and Django: what must be dealt with before a request exists, or after its answer.

Left alone, cheroot either reads a refused body into memory, or closes at once, which resets the connection
and loses the answer.
"""

import io
import time
from contextlib import suppress
from typing import Any

from cheroot import server, wsgi
from django.utils.http import parse_header_parameters

from core.web.limits import DEFAULT_BODY_BYTES, IMAGE_BODY_BYTES

LINGER_SECONDS = 30
SILENCE_SECONDS = 2


def _is_readable(content_type: str) -> bool:
    """Django takes any codec's name for a charset, and then fails where no error handler can answer."""
    try:
        b"a".decode(parse_header_parameters(content_type)[1].get("charset", "utf-8"), "replace")
    except (LookupError, ValueError):
        return False
    return True


class QuietConnection(server.HTTPConnection):
    def close(self) -> None:
        """Drop what a client that left did not take. Python 3.13 would print a traceback for it later."""
        self.wfile.raw.close()
        super().close()


class Gateway(wsgi.Gateway_10):
    req: Any

    def get_environ(self) -> Any:
        if self.req.chunked_read:
            # cheroot reads each chunk, and the line before it, whole.
            bounded = server.SizeCheckWrapper(self.req.conn.rfile, 2 * IMAGE_BODY_BYTES)
            self.req.rfile = server.ChunkedRFile(bounded, 2 * IMAGE_BODY_BYTES)
        environ = super().get_environ()
        if not _is_readable(environ.get("CONTENT_TYPE", "")):
            environ["CONTENT_TYPE"] = "application/octet-stream"
        return environ

    def start_response(self, status: str, *args: Any) -> Any:
        unread = getattr(self.req.rfile, "remaining", 0)
        self.lingers = self.req.chunked_read or unread > DEFAULT_BODY_BYTES or status.startswith("413")
        self.req.close_connection |= self.lingers
        return super().start_response(status, *args)

    def write(self, chunk: bytes) -> None:
        """The headers leave in one packet with the body, so the client is woken once."""
        connection, together = self.req.conn, io.BytesIO()
        socket_file, connection.wfile = connection.wfile, together
        try:
            super().write(b"" if self.req.method == b"HEAD" else chunk)  # neither side drops that body
        finally:
            connection.wfile = socket_file
            socket_file.write(together.getvalue())

    def respond(self) -> None:
        super().respond()
        if self.lingers and not self.req.chunked_write:
            self._discard_until_the_client_closes()

    def _discard_until_the_client_closes(self) -> None:
        deadline = time.monotonic() + LINGER_SECONDS
        with suppress(OSError):
            self.req.conn.socket.settimeout(SILENCE_SECONDS)
            while time.monotonic() < deadline and self.req.conn.socket.recv(2**18):
                pass
