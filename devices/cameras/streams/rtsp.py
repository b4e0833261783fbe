"""RTSP cameras. FFmpeg speaks the protocol, but only to a relay on loopback.

Left to itself it would resolve the name again, follow a redirect to any host, and not notice that it is no
longer wanted. The relay holds the one guarded connection to the camera, and passes no redirect on.
"""

import http.client
import re
import selectors
import socket
import ssl
import threading
from contextlib import suppress
from io import BufferedReader
from urllib.parse import urlsplit

import av

from core import address_guard
from devices.cameras import addresses, problems
from devices.cameras.problems import CameraError, Problem
from devices.cameras.streams.feed import SILENT_SECONDS, Feed, new_decoder
from vision.video import CODECS

CHECK_SECONDS = 0.25
MAX_MESSAGE_BYTES = 2**16
STATUS_LINE = re.compile(rb"RTSP/1\.0 +([1-5]\d\d)\s")
OPTIONS = {
    # The video comes inside that connection, so a host that the stream's description names is never used.
    "rtsp_transport": "tcp",
    "protocol_whitelist": "tcp",
    "allowed_media_types": "video",
    "codec_whitelist": "none",  # opening decodes nothing: our decoder does, within its limit
    "probesize": "32",
    "max_delay": "0",
}


def receive(address: str, feed: Feed) -> None:
    """Until it fails, or the feed is closed."""
    try:
        with _connect(address) as camera, _start_player(address, feed) as player:
            _negotiate(camera, player)
            _relay(camera, player, feed)
    except socket.gaierror:
        raise CameraError(Problem.UNKNOWN_HOST) from None
    except ssl.SSLError:
        raise CameraError(Problem.CERTIFICATE) from None
    except OSError:
        raise CameraError(Problem.NO_CONNECTION) from None
    except http.client.HTTPException:
        raise CameraError(Problem.UNREADABLE) from None


def _connect(address: str) -> socket.socket:
    parts = urlsplit(address)
    host, port = parts.hostname or "", parts.port or addresses.DEFAULT_PORTS[parts.scheme]
    camera = address_guard.connect(host, port, SILENT_SECONDS)
    if parts.scheme == "rtsps":
        return ssl.create_default_context().wrap_socket(camera, server_hostname=host)
    return camera


def _start_player(address: str, feed: Feed) -> socket.socket:
    """The relay's end of FFmpeg's connection. Closing it ends the player."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        local = urlsplit(address)._replace(scheme="rtsp", netloc=f"127.0.0.1:{listener.getsockname()[1]}")
        url = addresses.with_login(local.geturl(), *addresses.login(address))
        threading.Thread(target=_play, args=[url, feed], name="rtsp", daemon=True).start()
        listener.settimeout(SILENT_SECONDS)
        player, _peer = listener.accept()
    player.settimeout(SILENT_SECONDS)
    player.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return player


def _play(url: str, feed: Feed) -> None:
    """Runs FFmpeg.

    Its errors quote the password, so they are dropped; the relay sees the connection close.
    """
    with (
        suppress(av.FFmpegError),
        av.open(url, format="rtsp", options=OPTIONS, metadata_errors="ignore") as container,
    ):
        streams = container.streams.video
        if streams and (codec := streams[0].codec_context) and codec.name in CODECS:
            decoder = new_decoder(codec.name, codec.extradata)
            for packet in container.demux(streams[0]):
                if packet.size:
                    feed.put(packet, decoder, stands_alone=codec.name == "mjpeg")


def _negotiate(camera: socket.socket, player: socket.socket) -> None:
    """Pass each request and its reply, up to PLAY. After that FFmpeg follows no redirect."""
    problem = None
    with camera.makefile("rb") as replies, player.makefile("rb") as requests:
        while line := requests.readline(MAX_MESSAGE_BYTES):
            camera.sendall(line + _rest_of_message(requests))
            if line.startswith(b"PLAY "):
                return
            if not (line := replies.readline(MAX_MESSAGE_BYTES)):
                raise CameraError(problem or Problem.NO_CONNECTION)
            if not (status := STATUS_LINE.match(line)):
                raise CameraError(Problem.UNREADABLE)
            if (problem := problems.of_status(int(status[1]))) is Problem.REDIRECT:
                break
            player.sendall(b"RTSP/1.0 %s Relayed\r\n%s" % (status[1], _rest_of_message(replies)))
    raise CameraError(problem or Problem.UNREADABLE)


def _rest_of_message(source: BufferedReader) -> bytes:
    """A message's headers and body, serialised again so that a camera cannot smuggle in a second reply."""
    headers = http.client.parse_headers(source)
    length = str(headers.get("Content-Length", "0")).strip()
    if not re.fullmatch("[0-9]{1,5}", length):
        raise CameraError(Problem.UNREADABLE)
    body = source.read(int(length))
    del headers["Content-Length"]
    lines = [
        f"{name}: {' '.join(str(value).split())}" for name, value in headers.items() if name[:1].isalpha()
    ]
    lines += [f"Content-Length: {len(body)}"] if body else []
    return "\r\n".join([*lines, "", ""]).encode("latin-1", "replace") + body


def _relay(camera: socket.socket, player: socket.socket, feed: Feed) -> None:
    with selectors.DefaultSelector() as selector:
        selector.register(camera, selectors.EVENT_READ, (camera, player))
        selector.register(player, selectors.EVENT_READ, (player, camera))
        while True:
            feed.check()
            for ready, _events in selector.select(CHECK_SECONDS):
                source, target = ready.data
                if not (chunk := source.recv(MAX_MESSAGE_BYTES)):
                    raise CameraError(Problem.NO_CONNECTION if source is camera else Problem.UNREADABLE)
                target.sendall(chunk)
