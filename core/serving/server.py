"""The web server: uvicorn, given its connections by a loop that keeps their number within bounds."""

import asyncio
import errno
import socket
import ssl
import sys
import threading
from collections.abc import Callable

import uvicorn
from django.core.management import CommandError
from django.core.servers.basehttp import get_internal_wsgi_application

from core.serving import clients, spools
from core.serving.gateway import PIECE_BYTES, Gateway
from core.serving.protocol import BoundedProtocol

TLS_FIRST_BYTE = b"\x16"

if sys.platform == "win32":
    new_event_loop = asyncio.SelectorEventLoop

    def _take_descriptors() -> int:
        return 1024  # select() watches 512 sockets at most

else:
    import resource

    from uvloop import new_event_loop

    def _take_descriptors() -> int:
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = min(8192, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
        return wanted


class Server:
    """Takes the port at once. Connections wait until `start`."""

    def __init__(self, host: str, port: int) -> None:
        self._listener = _listen(host, port)
        self.port: int = self._listener.getsockname()[1]
        self._most_clients = (
            _take_descriptors() * 2 // 5
        )  # each may be reading a file, and the database needs some
        config = uvicorn.Config(
            Gateway(get_internal_wsgi_application()),
            http=BoundedProtocol,
            ws="none",
            lifespan="off",
            proxy_headers=False,
            server_header=False,
            log_config=None,
            log_level="error",
            access_log=False,
            timeout_keep_alive=clients.PATIENCE_SECONDS,
            timeout_graceful_shutdown=2,
        )
        config.load()
        self._uvicorn = uvicorn.Server(config)

    def start(self, tls: Callable[[], ssl.SSLContext] | None) -> None:
        """With `tls`, which gives the current certificate, the port takes both HTTPS and HTTP."""
        self._tls = tls
        run = new_event_loop().run_until_complete
        self._thread = threading.Thread(target=run, args=[self._serve()], name="web", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._uvicorn.should_exit = True
        self._thread.join()

    async def _serve(self) -> None:
        chores = [asyncio.create_task(chore) for chore in (self._accept(), self._tidy())]
        await self._uvicorn.serve(sockets=[])
        for chore in chores:
            chore.cancel()

    async def _tidy(self) -> None:
        while True:
            await asyncio.sleep(0.5)
            clients.drop_overdue()
            spools.make_room()

    async def _accept(self) -> None:
        opening = set()
        while not self._uvicorn.should_exit:
            try:
                connection, _ = await asyncio.get_running_loop().sock_accept(self._listener)
            except OSError:  # usually no descriptor is left
                clients.keep_at_most(0)
                await asyncio.sleep(0.01)
                continue
            opening.add(task := asyncio.create_task(self._open(clients.Client(connection))))
            task.add_done_callback(opening.discard)
            clients.keep_at_most(self._most_clients)

    async def _open(self, client: clients.Client) -> None:
        config, state, connection = self._uvicorn.config, self._uvicorn.server_state, client.connection
        try:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            tls = self._tls() if self._tls and await _first_byte(connection) == TLS_FIRST_BYTE else None
            transport, _ = await asyncio.get_running_loop().connect_accepted_socket(
                lambda: BoundedProtocol(config, state, {"client": client}),
                connection,
                ssl=tls,
            )
            if not transport.is_closing():
                transport.set_write_buffer_limits(PIECE_BYTES)
        except OSError:  # usually a browser that does not trust the certificate yet
            connection.close()


async def _first_byte(connection: socket.socket) -> bytes:
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(connection, readable.set)
    await readable.wait()
    loop.remove_reader(connection)
    return connection.recv(1, socket.MSG_PEEK)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, port), family=family, backlog=socket.SOMAXCONN, dualstack_ipv6=host == "::"
        )
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is already in use. Choose another with --port.") from error
        raise CommandError(
            f"Cannot listen on {host}, port {port}. Check --host and --port: {error}"
        ) from error
    listener.setblocking(False)
    return listener
