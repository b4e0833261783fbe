"""TLS for the web server, and a way on for someone who typed the address without https://.

Cheroot's own adapter shakes hands in the one thread that accepts connections, so a single silent client
stops the whole site. Here no thread waits for a handshake: the connection goes back among the idle ones
whenever the client has more to send.
"""

import socket
import ssl
from collections.abc import Callable
from typing import Any

from cheroot.makefile import MakeFile
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from core.serving.gateway import QuietConnection

TLS_FIRST_BYTE = b"\x16"


class Connection(QuietConnection):
    def __init__(self, current_context: Callable[[], ssl.SSLContext], *arguments: Any) -> None:
        super().__init__(*arguments)
        self.current_context = current_context
        self.negotiated = False

    def communicate(self) -> bool:
        """True keeps the connection, and calls this again when the client has sent more."""
        if self.negotiated:
            return super().communicate()
        try:
            self.socket.setblocking(False)
            scheme = self._negotiate()
            self.socket.settimeout(self.server.timeout)
        except (BlockingIOError, ssl.SSLWantReadError):
            return True
        except OSError:  # usually a browser that does not trust the certificate yet
            return False
        self.negotiated, self.ssl_env = True, {"wsgi.url_scheme": scheme}
        return True

    def _negotiate(self) -> str:
        if not isinstance(self.socket, ssl.SSLSocket):
            if self.socket.recv(1, socket.MSG_PEEK) != TLS_FIRST_BYTE:
                return "http"
            self.socket: socket.socket = self.current_context().wrap_socket(
                self.socket, server_side=True, do_handshake_on_connect=False
            )
            self.rfile = MakeFile(self.socket, "rb", self.rbufsize)
            self.wfile = MakeFile(self.socket, "wb", self.wbufsize)
        self.socket.do_handshake()
        return "https"


def https_only(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Django's redirect is permanent: browsers would keep following it after a start without --lan."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.is_secure() or request.path == "/healthz":
            return get_response(request)
        return HttpResponseRedirect(
            f"https://{request.get_host()}{request.get_full_path()}", preserve_request=True
        )

    return middleware
