import select
import socket
from contextlib import ExitStack

import psutil
import pytest
import requests
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile

from core.web import limits
from tests.devices.kiosks.device import Device
from tests.faces import HOPPER
from tests.running import wait_for
from vision import pipeline

MB = 2**20


class Zeros:
    """A body of a stated length that is never held whole."""

    def __init__(self, megabytes):
        self.len = megabytes * MB

    def __iter__(self):
        return (bytes(MB) for _ in range(self.len // MB))


def begin_post(site, path, length, secret):
    """A request whose body is still to come."""
    connection = socket.create_connection(("127.0.0.1", site.port), timeout=30)
    head = (
        f"POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: {secret}\r\nContent-Length: {length}\r\n"
    )
    connection.sendall(f"{head}Content-Type: multipart/form-data; boundary=x\r\n\r\n".encode())
    return connection


def test_the_real_server_answers_what_it_refuses(site):
    form = {"Content-Type": "multipart/form-data; boundary=x"}
    site.names_in(HOPPER)
    server = psutil.Process(site.server.pid)
    secret, memory = site.session.headers["Authorization"], server.memory_info().rss

    too_large = site.api("POST", "identify", data=Zeros(300), headers=form)
    assert (too_large.status_code, too_large.json()["code"]) == (413, "too_many_bytes")
    assert "64 MB" in too_large.json()["detail"]
    assert site.api("POST", "people", json={"name": "x" * 3 * MB}).status_code == 413
    assert site.api("POST", "nowhere", data=Zeros(300), headers=form).status_code == 404
    assert requests.post(f"{site.url}/people/import", Zeros(200), allow_redirects=False).status_code == 302
    assert server.memory_info().rss - memory < 30 * MB
    for length, status in ((10**12, b"413"), (f"+{10**12}", b"400")):
        with begin_post(site, "/api/v1/identify", length, secret) as unsent:
            assert unsent.recv(12).endswith(status)

    for parameter in ("charset=zlib", "charset=idna", "a*=nonsense'x'%ff"):
        odd = {"Content-Type": f"application/json; {parameter}"}
        assert site.api("POST", "people?q=%ff", data="{}", headers=odd).status_code == 415

    chunks = iter([b'{"name": "Chunked",', b' "consent": "yes"}'])
    assert (
        site.api("POST", "people", data=chunks, headers={"Content-Type": "application/json"}).status_code
        == 201
    )
    assert site.api("POST", "identify", data=iter(Zeros(70)), headers=form).status_code == 413

    with ExitStack() as stack:
        unsent = [
            stack.enter_context(begin_post(site, "/api/v1/identify", 3 * MB, secret))
            for _ in range(limits.MAX_POSTS_AT_ONCE + 1)
        ]
        [one_too_many], _, _ = select.select(unsent, [], [], 60)
        assert one_too_many.recv(12).endswith(b"429")
        assert site.api("POST", "identify").status_code == 429
        assert requests.get(f"{site.url}/login").ok
    wait_for(lambda: site.api("POST", "identify").status_code == 400)
    one_after_another = [site.api(*call) for call in [("GET", "people"), ("POST", "identify")] * 100]
    assert {reply.status_code for reply in one_after_another} == {200, 400}
    assert "Traceback" not in site.console


def test_callers_are_told_apart_by_credential_and_not_by_address(db, rf):
    busy, other = Device("Busy"), Device("Other")
    with ExitStack() as stack:
        for _ in range(limits.MAX_POSTS_AT_ONCE):
            stack.enter_context(
                limits.caller_slot(rf.post("/", headers={"Authorization": f"Bearer {busy.secret}"}))
            )

        refused = busy.post("attempts")
        assert (refused.status_code, refused["Retry-After"]) == (429, "1")
        assert other.post("attempts").status_code == 201
    assert busy.post("attempts").status_code == 201


def test_a_frame_is_answered_while_photos_hold_every_core(db):
    door = Device("Door")
    with ExitStack() as stack:
        for _ in range(limits.CORES):
            stack.enter_context(limits.image_slot())

        assert door.send(door.start(), HOPPER).status_code == 200


def test_a_rate_limit_can_be_set_and_spares_kiosks(api, settings, monkeypatch):
    monkeypatch.setattr(limits.time, "time", lambda: 1_800_000_045)
    settings.RATE_LIMIT, kiosk = 2, Device("Door")
    cache.clear()

    replies = [api.get("/api/v1/people") for _ in range(3)]

    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert replies[-1]["Retry-After"] == "15"
    assert {kiosk.post("attempts").status_code for _ in range(3)} == {201}


@pytest.mark.parametrize(("padding", "status"), [(0, 200), (3 * MB, 503)])
def test_with_memory_full_of_uploads_frames_still_pass(api, padding, status):
    with limits.memory_for(limits.MAX_UPLOADS_BYTES):
        reply = api.post(
            "/api/v1/identify", {"image": SimpleUploadedFile("a", HOPPER.read_bytes() + bytes(padding))}
        )

    assert reply.status_code == status


def test_too_many_faces_are_refused(api, monkeypatch):
    monkeypatch.setattr(pipeline, "MAX_FACES", 0)

    reply = api.post("/api/v1/identify", {"image": SimpleUploadedFile("a", HOPPER.read_bytes())})

    assert (reply.status_code, reply.json()["code"]) == (400, "too_many_faces")
