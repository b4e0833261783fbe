"""One signed POST. It follows no redirect, uses no proxy, and ignores the reply's body."""

import asyncio
import time
from dataclasses import dataclass

import aiohttp
from django.utils import timezone
from django.utils.http import parse_http_date_safe
from standardwebhooks import Webhook as Signer

from core import guarded_http
from core.address_guard import RefusedAddress
from integrations.webhooks.models import Failure

TIMEOUT_SECONDS = 10  # for connecting, sending and the reply together


# The first that fits counts.
FAILURES: dict[type[Exception], Failure] = {
    RefusedAddress: Failure.REFUSED_ADDRESS,
    TimeoutError: Failure.TIMEOUT,
    aiohttp.ClientSSLError: Failure.CERTIFICATE,
    aiohttp.ClientConnectorDNSError: Failure.UNKNOWN_HOST,
    aiohttp.ClientResponseError: Failure.NOT_HTTP,
    aiohttp.ClientError: Failure.NO_CONNECTION,
}


@dataclass(frozen=True)
class Answer:
    status: int | None = None
    failure: str = ""
    retry_after: int = 0

    @property
    def accepted(self) -> bool:
        return self.status is not None and 200 <= self.status < 300


def send(url: str, secret: str, message_id: str, body: str) -> Answer:
    now = timezone.now()
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Facesite",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Signer(secret).sign(message_id, now, body),
    }
    try:
        return asyncio.run(asyncio.wait_for(_post(url, headers, body.encode()), TIMEOUT_SECONDS))
    except tuple(FAILURES) as error:
        return Answer(failure=next(failure for kind, failure in FAILURES.items() if isinstance(error, kind)))


async def _post(url: str, headers: dict[str, str], body: bytes) -> Answer:
    async with (
        aiohttp.ClientSession(connector=guarded_http.connector(), auto_decompress=False) as session,
        session.post(guarded_http.as_typed(url), data=body, headers=headers, allow_redirects=False) as reply,
    ):
        wait = reply.headers.get("Retry-After", "")
        if until := parse_http_date_safe(wait):  # by the receiver's own clock, if it tells the time
            wait = str(until - (parse_http_date_safe(reply.headers.get("Date", "")) or int(time.time())))
        return Answer(reply.status, retry_after=int(wait) if wait.isdecimal() and len(wait) < 13 else 0)
