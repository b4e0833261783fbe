"""Between uvicorn and Django. A thread gets a whole request, and leaves its answer for the loop to send.

Django's own ASGI handler would write uploads to the disk, and start a thread and a database connection
for each request.
"""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any
from urllib.parse import unquote

from core.serving import spools
from core.serving.answers import Answer
from core.serving.clients import Client
from core.serving.spools import Spool
from core.web import limits
from core.web.bodies import BODY_LIMIT
from core.web.errors import Refusal
from core.web.screening import REFUSAL
from vision.cores import CORES

THREADS = CORES + limits.MAX_WAITING + 6  # some stay free for pages, and to refuse an overload
PIECE_BYTES = 2**16

Message = dict[str, Any]


class _BodyWanted(BaseException):
    """Django has started to read a body that has not been received yet.

    It is not an `Exception`, because Django would catch that and answer 500.
    """


class _UnsentBody:
    def read(self, size: int) -> bytes:
        raise _BodyWanted

    readline = read


class Gateway:
    def __init__(self, application: Callable[..., Any]) -> None:
        self.application = application
        # The most recently used thread is used next: its caches are warm, and idle threads open no database
        # connection.
        self.threads: asyncio.LifoQueue[ThreadPoolExecutor] = asyncio.LifoQueue()
        for _ in range(THREADS):
            self.threads.put_nowait(ThreadPoolExecutor(1, "web"))

    async def __call__(self, scope: Message, receive: Any, send: Any) -> None:
        await _Exchange(self, scope["state"]["client"], receive, send).run(_environ(scope))

    async def make(self, answer: Answer, environ: Message) -> None:
        thread = await self.threads.get()
        try:
            answer.add(await asyncio.wrap_future(thread.submit(answer.make, self.application, environ)))
        finally:
            self.threads.put_nowait(thread)
            answer.news.set()


class _Exchange:
    """One request and its answer."""

    def __init__(
        self,
        gateway: Gateway,
        client: Client,
        receive: Callable[[], Awaitable[Message]],
        send: Callable[[Message], Awaitable[None]],
    ) -> None:
        self.gateway, self.client, self.receive, self.send = gateway, client, receive, send
        self.body, self.more_body = Spool(), True

    async def run(self, environ: Message) -> None:
        try:
            await self._serve(environ)
            self.client.wait()
            while self.more_body:  # a client that is cut off while it sends would never read the answer
                await self._next_piece()
        except ConnectionError:
            self.client.hang_up()
            while (await self.receive())["type"] != "http.disconnect":
                pass
        await self.send({"type": "http.response.body"})

    async def _serve(self, environ: Message) -> None:
        declared = int(environ.get("CONTENT_LENGTH", 0))
        try:
            if declared <= limits.DEFAULT_BODY_BYTES:
                await self._gather(limits.DEFAULT_BODY_BYTES)
            if self.more_body:
                # Run the request without its large body first. If Django refuses the caller, the body is
                # never stored. If Django starts to read it, receive it and run the request again.
                trial: Message = environ | {limits.TRIAL: True, "wsgi.input": _UnsentBody()}
                trial["CONTENT_LENGTH"] = str(declared or self.body.size)
                with suppress(_BodyWanted):
                    await self._answer(trial)
                    return
                with limits.post_slot(environ):
                    await self._gather(trial[BODY_LIMIT])
        except Refusal as refusal:
            self.body.drop()
            environ[REFUSAL] = refusal
        await self._answer(environ | {"CONTENT_LENGTH": str(self.body.size), "wsgi.input": self.body})

    async def _gather(self, limit: int) -> None:
        """Until the body ends, or has passed the limit."""
        self.client.wait()
        with self.body:
            while self.more_body and self.body.size <= limit:
                self.body.write(piece := await self._next_piece())
                self.client.moved(len(piece))
                # Small bodies, such as frames, are never refused.
                is_large = self.body.size > limits.DEFAULT_BODY_BYTES
                if (is_large and not spools.make_room()) or self.body.dropped:
                    raise limits.busy()

    async def _next_piece(self) -> bytes:
        message = await self.receive()
        if message["type"] == "http.disconnect":
            raise ConnectionError
        self.more_body = message["more_body"]
        return message["body"]

    async def _answer(self, environ: Message) -> None:
        self.client.stop_waiting()
        answer = Answer()
        making = asyncio.create_task(self.gateway.make(answer, environ))
        try:
            await answer.news.wait()
            if answer.head:
                self.body.drop()
                self.client.wait()
                await self.send(answer.head)
            with answer.spool:
                await self._send_all(answer.spool)
                while not making.done():
                    answer.news.clear()
                    await answer.news.wait()
                    await self._send_all(answer.spool)
            if answer.spool.dropped:
                raise ConnectionError
            await self._send_all(answer.file)
        finally:
            answer.spool.drop()
            await making
            answer.file.close()

    async def _send_all(self, source: Spool | IO[bytes]) -> None:
        self.client.wait()
        while not self.client.is_gone and (piece := source.read(PIECE_BYTES)):
            await self.send({"type": "http.response.body", "body": piece, "more_body": True})
            self.client.moved(len(piece))
        if self.client.is_gone:
            raise ConnectionError
        self.client.stop_waiting()


def _environ(scope: Message) -> Message:
    environ = {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": unquote(scope["raw_path"].decode("latin-1"), "latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "REMOTE_ADDR": (scope["client"] or [""])[0],
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "wsgi.url_scheme": scope["scheme"],
    }
    for name, value in scope["headers"]:
        if b"_" not in name and name != b"transfer-encoding":  # X_Forwarded_Proto must not pass for a proxy's
            key = name.decode().upper().replace("-", "_")
            key = key if key in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{key}"
            earlier = f"{environ[key]}," if key in environ else ""
            environ[key] = earlier + value.decode("latin-1")
    return environ
