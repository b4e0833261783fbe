"""An answer on its way from the thread that makes it to the loop that sends it. The thread never waits."""

import asyncio
import io
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import IO, Any, cast

from django.http import HttpResponse, HttpResponseBase

from core.serving.spools import Spool


class Answer:
    """Its body is what comes through `spool`, and then `file`, which is read at the client's pace."""

    def __init__(self) -> None:
        self.head: dict[str, Any] = {}
        self.spool = Spool()
        self.file: IO[bytes] = io.BytesIO()
        self.news = asyncio.Event()
        self._loop = asyncio.get_running_loop()

    def make(self, application: Callable[..., Any], environ: dict[str, Any]) -> bytes:
        """Run the Django application, and pass a streamed body to the loop piece by piece.

        One thread does it all, since a download reads its rows through that thread's database connection. An
        ordinary body is returned whole, so that the loop is woken only once.
        """
        environ["wsgi.file_wrapper"] = lambda file, block_size: file
        response = application(environ, self._start)
        if not isinstance(response, HttpResponseBase):
            self.file = response
            return b""
        with closing(response):
            if isinstance(response, HttpResponse):
                return response.content
            for piece in cast(Iterable[bytes], response):
                if self.spool.dropped:
                    break
                self._loop.call_soon_threadsafe(self.add, piece)
        return b""

    def add(self, piece: bytes) -> None:
        self.spool.write(piece)
        self.news.set()

    def _start(self, status: str, headers: list[tuple[str, str]]) -> None:
        encoded = [(name.encode(), value.strip().encode("latin-1")) for name, value in headers]
        self.head = {"type": "http.response.start", "status": int(status[:3]), "headers": encoded}
