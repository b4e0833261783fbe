"""uvicorn's fast parser keeps whatever a client sends before its body, however much. This bounds it."""

import re
from collections import deque
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

MAX_HEAD_BYTES = 64 * 1024
MAX_HEADERS = 128
MAX_UNANSWERED = 16
UPGRADE = re.compile(rb"\nupgrade:", re.IGNORECASE)


class BoundedProtocol(HttpToolsProtocol):
    """An error in one of the parser's callbacks is answered with 400, and ends the connection."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.head_bytes, self.header_count, self.in_body = 0, 0, False
        self.unanswered: deque[RequestResponseCycle] = deque()

    def connection_lost(self, exc: Exception | None) -> None:
        for request in self.unanswered:  # uvicorn tells only the last
            request.disconnected = True
            request.message_event.set()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if not self.in_body:  # the parser would lose the body of a request that offers HTTP/2, as Java's do
            head, *rest = data.partition(b"\r\n\r\n")
            data = b"".join([UPGRADE.sub(b"\nX-Upgrade:", head), *rest])
        self.head_bytes += len(data)
        super().data_received(data)
        if self.head_bytes > MAX_HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response("The headers are too long.")

    def on_header(self, name: bytes, value: bytes) -> None:
        self.header_count += 1
        if self.header_count > MAX_HEADERS:
            raise ValueError("too many headers")
        super().on_header(name, value)

    def on_headers_complete(self) -> None:
        if len(self.unanswered) >= MAX_UNANSWERED:
            raise ValueError("too many requests sent ahead")
        self.head_bytes, self.header_count, self.in_body = 0, 0, True
        super().on_headers_complete()
        self.unanswered.append(self.cycle)

    def on_body(self, body: bytes) -> None:
        self.head_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self.in_body = False
        super().on_message_complete()

    def on_response_complete(self) -> None:
        self.unanswered.popleft()
        super().on_response_complete()
