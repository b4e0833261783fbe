"""MJPEG and snapshot cameras. Both send pictures in a reply; when the reply ends, we ask again."""

import asyncio
import time
from base64 import b64encode
from collections.abc import AsyncIterator

import aiohttp
import av

from core import guarded_http
from devices.cameras import addresses, problems
from devices.cameras.problems import CameraError, Problem
from devices.cameras.streams.feed import Feed, new_decoder
from vision.video import RATE

MAX_PICTURE_BYTES = 16 * 2**20
CHECK_SECONDS = 0.25
SIGNATURES = {"mjpeg": b"\xff\xd8\xff", "png": b"\x89PNG"}


def receive(address: str, feed: Feed) -> None:
    """Until it fails, or the feed is closed."""
    try:
        asyncio.run(_receive_while_wanted(address, feed))
    except aiohttp.ClientSSLError:
        raise CameraError(Problem.CERTIFICATE) from None
    except aiohttp.ClientConnectorDNSError:
        raise CameraError(Problem.UNKNOWN_HOST) from None
    except aiohttp.ClientResponseError:
        raise CameraError(Problem.UNREADABLE) from None
    except aiohttp.ClientError:
        raise CameraError(Problem.NO_CONNECTION) from None


async def _receive_while_wanted(address: str, feed: Feed) -> None:
    receiving = asyncio.create_task(_receive(address, feed))
    while not receiving.done():
        feed.check()
        await asyncio.wait([receiving], timeout=CHECK_SECONDS)
    receiving.result()


async def _receive(address: str, feed: Feed) -> None:
    user, password = addresses.login(address)
    target = guarded_http.as_typed(addresses.without_login(address))
    decoders = {codec: new_decoder(codec) for codec in SIGNATURES}
    async with aiohttp.ClientSession(
        connector=guarded_http.connector(),
        middlewares=[aiohttp.DigestAuthMiddleware(user, password)] if user else [],
        timeout=aiohttp.ClientTimeout(),  # none: a stream has no end, and the feed notices silence
        headers={"User-Agent": "Facesite", "Accept-Encoding": "identity"},
        auto_decompress=False,
    ) as session:
        while True:
            asked_at = time.monotonic()
            async with session.get(target, allow_redirects=False) as reply:
                if _asks_for_basic(reply) and "Authorization" not in session.headers:
                    session.headers["Authorization"] = (
                        f"Basic {b64encode(f'{user}:{password}'.encode()).decode()}"
                    )
                    continue
                if problem := problems.of_status(reply.status):
                    raise CameraError(problem)
                codec = "png" if reply.content_type == "image/png" else "mjpeg"
                async for packet in _pictures(reply, codec):
                    feed.put(packet, decoders[codec], stands_alone=True)
            await asyncio.sleep(asked_at + 1 / RATE - time.monotonic())


def _asks_for_basic(reply: aiohttp.ClientResponse) -> bool:
    """Basic authentication exposes the password to the network, so it is sent only when the camera asks."""
    challenges = reply.headers.getall("WWW-Authenticate", [])
    return reply.status == 401 and any(each.lower().startswith("basic") for each in challenges)


async def _pictures(reply: aiohttp.ClientResponse, codec: str) -> AsyncIterator[av.Packet]:
    """Splits the reply at the images' own markers, because many cameras send malformed multipart."""
    parser, unfinished, found = av.CodecContext.create(codec, "r"), 0, False
    async for chunk in reply.content.iter_any():
        unfinished += len(chunk)
        if unfinished > MAX_PICTURE_BYTES:
            raise CameraError(Problem.UNREADABLE)
        for packet in parser.parse(chunk):
            unfinished, found = 0, True
            yield packet
    last = [packet for packet in parser.parse() if SIGNATURES[codec] in bytes(packet)]
    if not (found or last):
        raise CameraError(Problem.UNREADABLE)
    for packet in last:
        yield packet
