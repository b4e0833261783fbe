import hashlib
import threading
from base64 import b64encode
from contextlib import suppress
from functools import partial

import av
import pytest
import trustme

from core import address_guard
from devices.cameras.addresses import with_login
from devices.cameras.problems import CameraError, Problem
from devices.cameras.streams import feed as feeds
from devices.cameras.streams import http, rtsp
from devices.cameras.streams.feed import Closed, Feed, new_decoder
from tests.devices.cameras.mocks import mock_camera, reply
from tests.devices.cameras.servers import ENCODERS, PASSWORD, USER, needs_servers, still_film
from tests.faces import COLLINS, HOPPER
from tests.running import free_port, wait_for

HOPPER_SIZE = (512, 600)


def outcome(address, password=PASSWORD):
    """The size of the camera's first picture, or its problem."""
    feed, found = Feed(), []

    def look():
        while not feed.closed.is_set():
            if feed.wait(0.05) and (frame := feed.take()):
                found.append((frame.photo.width, frame.photo.height))
                feed.closed.set()

    (looking := threading.Thread(target=look)).start()
    try:
        with suppress(Closed):
            (rtsp if address.startswith("rtsp") else http).receive(with_login(address, USER, password), feed)
        return found[0]
    except CameraError as error:
        return error.problem
    finally:
        feed.closed.set()
        looking.join()


def rtsp_reply(headers, status, *more, body=b""):
    return reply(status, f"CSeq: {headers['CSeq']}", *more, body=body, protocol="RTSP/1.0")


@pytest.mark.parametrize(
    ("kind", "body", "expected"),
    [
        ("image/jpeg", HOPPER.read_bytes(), HOPPER_SIZE),
        ("image/png", COLLINS.read_bytes(), (512, 512)),
        ("multipart/x-mixed-replace; boundary=--a", (b"--b\n\n" + HOPPER.read_bytes()) * 3, HOPPER_SIZE),
        ("text/html", b"<h1>Log in</h1>", Problem.UNREADABLE),
        ("image/jpeg", b"", Problem.UNREADABLE),
        ("application/x-mpegURL", f"#EXTM3U\n#EXTINF:1,\nfile://{HOPPER}\n".encode(), Problem.UNREADABLE),
        ("text/plain", f"ffconcat version 1.0\nfile '{HOPPER}'\n".encode(), Problem.UNREADABLE),
    ],
    ids=["jpeg", "png", "careless multipart", "page", "empty", "playlist", "concat"],
)
def test_only_pictures_are_taken_from_http(kind, body, expected):
    with mock_camera(lambda *request: reply(200, f"Content-Type: {kind}", body=body)) as camera:
        assert outcome(f"http://{camera.host}/a") == expected


def is_basic(offered):
    return offered == f"Basic {b64encode(f'{USER}:{PASSWORD}'.encode()).decode()}"


def is_digest(offered):
    def md5(text):
        return hashlib.md5(text.encode()).hexdigest()

    return f'response="{md5(":".join([md5(f"{USER}:door:{PASSWORD}"), "n", md5("GET:/a")]))}"' in offered


@pytest.mark.parametrize(
    ("challenge", "is_right"),
    [('Basic realm="door"', is_basic), ('Digest realm="door", nonce="n"', is_digest)],
)
def test_the_password_is_given_as_an_http_camera_asks_for_it(challenge, is_right):
    def answer(line, headers):
        if is_right(headers.get("Authorization", "")):
            return reply(200, body=HOPPER.read_bytes())
        return reply(401, f"WWW-Authenticate: {challenge}")

    with mock_camera(answer) as camera:
        assert outcome(f"http://{camera.host}/a") == HOPPER_SIZE
        assert "Authorization" not in camera.requests[0][1]
        assert outcome(f"http://{camera.host}/a", "wrong") == Problem.PASSWORD


@pytest.mark.parametrize("scheme", ["http", "rtsp"])
def test_a_redirect_is_not_followed(scheme):
    def answer(line, headers):
        location = f"Location: {scheme}://{other.host}/a"
        return rtsp_reply(headers, 302, location) if scheme == "rtsp" else reply(302, location)

    with mock_camera() as other, mock_camera(answer) as camera:
        assert outcome(f"{scheme}://{camera.host}/a") == Problem.REDIRECT
        assert other.connections == 0


@pytest.mark.parametrize("transport", ["RTP/AVP/TCP;interleaved=0-1", "RTP/AVP;unicast;server_port={port}"])
def test_a_host_in_the_description_of_a_stream_is_never_used(transport, monkeypatch):
    def answer(line, headers):
        port, target = other.server_address[1], f"rtsp://{other.host}/a"
        if line.startswith("DESCRIBE"):
            lines = ["v=0", "c=IN IP4 127.0.0.1", f"m=video {port} RTP/AVP 26", f"a=control:{target}", ""]
            return rtsp_reply(headers, 200, f"Content-Base: {target}", body="\r\n".join(lines).encode())
        return rtsp_reply(headers, 200, "Session: 1", f"Transport: {transport.format(port=port)}")

    monkeypatch.setattr(feeds, "SILENT_SECONDS", 0.2)
    with mock_camera() as other, mock_camera(answer) as camera:
        assert outcome(f"rtsp://{camera.host}/a") in (Problem.SILENT, Problem.UNREADABLE)
        assert any(line.startswith(f"SETUP rtsp://{other.host}") for line, _headers in camera.requests)
        assert other.connections == 0


@pytest.mark.parametrize("scheme", ["http", "rtsp"])
def test_the_guard_judges_what_a_name_resolves_to_before_any_connection(scheme, monkeypatch):
    asked = []
    monkeypatch.setattr(address_guard, "all_permitted", asked.extend)  # returns None: refuses even loopback
    with mock_camera() as camera, pytest.raises(address_guard.RefusedAddress):
        outcome(f"{scheme}://localhost:{camera.server_address[1]}/a")
    assert "127.0.0.1" in asked and camera.connections == 0


@pytest.mark.parametrize("scheme", ["http", "rtsp"])
def test_a_closed_port_and_a_wrong_protocol_are_told_apart(scheme):
    assert outcome(f"{scheme}://127.0.0.1:{free_port()}/a") == Problem.NO_CONNECTION
    with mock_camera(lambda *request: b"220 Not a camera\r\n\r\n") as camera:
        assert outcome(f"{scheme}://{camera.host}/a") == Problem.UNREADABLE


def packets(folder, side=64):
    with av.open(still_film(folder / "a.h264", HOPPER, (side, side))) as film:
        return [packet for packet in film.demux() if packet.size]


@needs_servers
def test_a_stream_may_change_size_within_one_connection(tmp_path):
    def width_of(keyframe):
        feed.put(keyframe, decoder)
        return (frame := feed.take()) and frame.photo.width

    feed, decoder = Feed(), new_decoder("h264")
    for side in (64, 96, 32):
        assert wait_for(partial(width_of, packets(tmp_path, side)[0])) == side


@needs_servers
def test_packets_that_wait_too_long_are_dropped_up_to_the_next_keyframe(tmp_path, monkeypatch):
    feed, decoder, (first, *rest) = Feed(), new_decoder("h264"), packets(tmp_path)
    monkeypatch.setattr(feeds, "MAX_DELAY_SECONDS", -1)
    for packet in (first, *rest):
        feed.put(packet, decoder)
    assert not feed.wait(0)
    feed.put(first, decoder)
    assert feed.take().photo.width == 64


@needs_servers
@pytest.mark.long
def test_a_real_rtsp_server_with_each_codec_a_password_and_tls(rtsp_server, tmp_path, monkeypatch, capfd):
    authority, port = trustme.CA(), free_port()
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(tmp_path / "server.pem")
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    tls = {"rtspServerKey": "server.pem", "rtspServerCert": "server.pem", "rtspsAddress": f"127.0.0.1:{port}"}
    rtsp_server.start("basic", rtspEncryption="optional", **tls)
    assert outcome(rtsp_server.url()) == Problem.NOT_FOUND
    for codec in ENCODERS:
        rtsp_server.play(still_film(tmp_path / f"{codec}.mkv", HOPPER, (320, 240), codec), codec)
        wait_for(lambda path=codec: outcome(rtsp_server.url(path)) == (320, 240), what=codec)
    assert outcome(rtsp_server.url("h264"), "wrong") == Problem.PASSWORD
    assert outcome(f"rtsps://localhost:{port}/h264") == Problem.CERTIFICATE
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    assert outcome(f"rtsps://localhost:{port}/h264") == (320, 240)
    assert capfd.readouterr() == ("", "")  # FFmpeg's own messages would quote the address
