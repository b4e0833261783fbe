"""Who is connected, and how long each may keep the server waiting. Only the event loop calls this."""

import math
import socket
import time
from contextlib import suppress

PATIENCE_SECONDS = 30
SLOWEST_BYTES_PER_SECOND = 1024

_clients: set["Client"] = set()


class Client:
    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.wait()
        _clients.add(self)

    @property
    def is_gone(self) -> bool:
        return self.connection.fileno() < 0

    def wait(self) -> None:
        """Start the time that the client has to send a request, or to read an answer."""
        self.deadline = time.monotonic() + PATIENCE_SECONDS

    def stop_waiting(self) -> None:
        self.deadline = math.inf

    def moved(self, count: int) -> None:
        """Each kilobyte extends the deadline by a second: a slow link keeps up, and a trickle does not."""
        earned = self.deadline + count / SLOWEST_BYTES_PER_SECOND
        self.deadline = min(earned, time.monotonic() + PATIENCE_SECONDS)

    def hang_up(self) -> None:
        """Whatever is reading or writing the socket finds it ended, and closes it."""
        _clients.discard(self)
        with suppress(OSError):
            self.connection.shutdown(socket.SHUT_RDWR)


def drop_overdue() -> None:
    now = time.monotonic()
    for client in [client for client in _clients if client.is_gone or client.deadline < now]:
        client.hang_up()


def keep_at_most(count: int) -> None:
    """If there are too many clients, hang up on the one that has kept the server waiting longest."""
    if len(_clients) > count:
        drop_overdue()
    if len(_clients) > count:
        min(_clients, key=lambda client: client.deadline).hang_up()
