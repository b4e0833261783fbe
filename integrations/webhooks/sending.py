"""One signed POST. `http.client` follows no redirect and reads no proxy from the environment."""

import socket
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from urllib.parse import SplitResult, urlsplit

from django.db import models
from django.utils import timezone
from django.utils.encoding import iri_to_uri
from django.utils.translation import gettext_lazy as _
from standardwebhooks import Webhook as Signer

from integrations.webhooks.addresses import all_permitted

TIMEOUT_SECONDS = 10  # for connecting, sending and the reply together


class Failure(models.TextChoices):
    REFUSED_ADDRESS = "refused_address", _("The address is link-local, or otherwise refused")
    UNKNOWN_HOST = "unknown_host", _("The host name was not found")
    NO_CONNECTION = "no_connection", _("The connection failed")
    CERTIFICATE = "certificate", _("TLS failed, or the certificate is not trusted")
    TIMEOUT = "timeout", _("No reply in time")
    NOT_HTTP = "not_http", _("The reply was not HTTP")


@dataclass(frozen=True)
class Answer:
    status: int | None = None
    failure: str = ""
    retry_after: int = 0

    @property
    def accepted(self) -> bool:
        return self.status is not None and 200 <= self.status < 300


def send(url: str, secret: str, message_id: str, body: str) -> Answer:
    now, target = timezone.now(), urlsplit(url)
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Facesite",
        "Connection": "close",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Signer(secret).sign(message_id, now, body),
    }
    deadline = time.monotonic() + TIMEOUT_SECONDS
    try:
        answer = _post(target, headers, body.encode(), deadline)
    except (OSError, HTTPException) as error:
        answer = Answer(failure=_failure(error))
    # A reply that was cut off at the deadline can look like any failure, or like a whole one.
    return Answer(failure=Failure.TIMEOUT) if time.monotonic() >= deadline else answer


def _failure(error: Exception) -> Failure:
    kinds = {
        socket.gaierror: Failure.UNKNOWN_HOST,
        ssl.SSLError: Failure.CERTIFICATE,
        TimeoutError: Failure.TIMEOUT,
        OSError: Failure.NO_CONNECTION,
    }
    return next((failure for kind, failure in kinds.items() if isinstance(error, kind)), Failure.NOT_HTTP)


def _post(target: SplitResult, headers: dict[str, str], body: bytes, deadline: float) -> Answer:
    secure, host = target.scheme == "https", target.hostname or ""
    default_port = 443 if secure else 80
    port = target.port or default_port
    # Resolved once and connected to by number, so a second answer for the name cannot slip past the check.
    addresses = [str(found[-1][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    if not all_permitted(addresses):
        return Answer(failure=Failure.REFUSED_ADDRESS)
    with ExitStack() as stack:
        connection = HTTPConnection(host, port)
        connection.default_port = default_port
        connection.sock = stack.enter_context(_connect(addresses, port, deadline))
        stack.enter_context(_cut_off_at(deadline, connection.sock))
        if secure:
            tls = ssl.create_default_context().wrap_socket(connection.sock, server_hostname=host)
            connection.sock = stack.enter_context(tls)
        path = (target.path or "/") + (f"?{target.query}" if target.query else "")
        connection.request("POST", iri_to_uri(path), body, headers)
        with connection.getresponse() as reply:  # its headers are bounded, and its body is never read
            wait = reply.getheader("Retry-After", "")
            return Answer(reply.status, retry_after=int(wait) if wait.isdecimal() and len(wait) < 9 else 0)


def _connect(addresses: list[str], port: int, deadline: float) -> socket.socket:
    """Each address gets its share of the time."""
    address, *others = addresses
    share = max(deadline - time.monotonic(), 0.001) / len(addresses)
    try:
        connected = socket.create_connection((address, port), share)
    except OSError:
        if not others:
            raise
        return _connect(others, port, deadline)
    connected.settimeout(TIMEOUT_SECONDS)
    return connected


@contextmanager
def _cut_off_at(deadline: float, connected: socket.socket) -> Iterator[None]:
    """A socket's own timeout starts again with each byte."""

    def cut_off() -> None:
        with suppress(OSError):
            handle.shutdown(socket.SHUT_RDWR)

    with connected.dup() as handle:
        timer = threading.Timer(deadline - time.monotonic(), cut_off)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
