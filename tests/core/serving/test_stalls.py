"""A real server among clients that keep it waiting. `benchmarks/bench_server.py` times the same."""

import resource
import select
import time

import psutil
import pytest
import requests

from core.serving.clients import PATIENCE_SECONDS
from core.serving.gateway import THREADS
from core.web.limits import MAX_UPLOADS_BYTES
from tests.faces import HOPPER
from tests.running import wait_for
from tests.stalling import DOWNLOAD, HANDSHAKES, STALLS, Served, connect, form_head, head, stalled

MB = 2**20


def check(served):
    served.send_frame()
    assert served.post("identify", served.key, HOPPER.read_bytes() + bytes(60 * MB)).status_code == 200
    assert "Traceback" not in served.site.console


def limited(site, descriptors):
    site.program = ["sh", "-c", f'ulimit -n {descriptors} && exec "$@"', "sh", *site.program]
    return site


def is_open(connection):
    poll = select.poll()
    poll.register(connection, select.POLLRDHUP)
    return not poll.poll(0)


@pytest.mark.long
@pytest.mark.parametrize("lan", [False, True], ids=["plain", "tls"])
def test_a_thousand_stalled_clients_of_each_kind_hold_nobody_up(new_site, lan):
    served = Served(new_site(), lan)
    kinds = [(sent, served.tls) for sent in STALLS.values()]
    for sent, tls in kinds + [(sent, None) for sent in HANDSHAKES.values() if lan]:
        with stalled(served.site, sent, tls=tls) as connections:
            check(served)
            assert is_open(connections[-1]), "the answers came while they were still there"


@pytest.mark.long
@pytest.mark.parametrize("lan", [False, True], ids=["plain", "tls"])
def test_more_clients_than_descriptors_hold_nobody_up(new_site, lan):
    served = Served(limited(new_site(), 1024), lan)
    server = psutil.Process(served.site.server.pid)

    with stalled(served.site, b"", 1100):
        check(served)
    wait_for(lambda: server.num_fds() < 100)

    # Something else has taken them all, so that not even a connection can be accepted.
    server.rlimit(resource.RLIMIT_NOFILE, (3, 1024))
    with stalled(served.site, b"", 200):
        time.sleep(1)
    server.rlimit(resource.RLIMIT_NOFILE, (1024, 1024))
    assert requests.get(f"{served.site.url}/healthz", timeout=60).ok
    assert len(served.site.console) < 100_000
    (served.site.folder / "console.log").write_text("")  # a job may have failed to open a file meanwhile
    check(served)


@pytest.mark.long
def test_whoever_stalls_is_dropped_and_a_slow_link_is_not(site):
    stalling = [connect(site, sent) for sent in STALLS.values()]
    dribbling = [connect(site, STALLS[kind]) for kind in ("part of a header", "part of a small body")]
    seconds = PATIENCE_SECONDS + 4
    slow = connect(site, head("POST", "/api/v1/people", Content_Length=2000 * seconds))
    for second in range(seconds):
        slow.sendall(bytes(2000))
        if second in (10, 20):
            for connection in dribbling:
                connection.sendall(b"a")
        time.sleep(1)

    assert slow.recv(12).endswith(b"401")
    server = psutil.Process(site.server.pid)
    ports = {connection.getsockname()[1] for connection in stalling + dribbling}
    wait_for(
        lambda: not any(each.raddr and each.raddr.port in ports for each in server.net_connections()), 10
    )
    assert "Traceback" not in site.console


@pytest.mark.long
def test_uploads_that_stall_near_their_end_give_way_and_never_reach_the_disk(new_site):
    served = Served(new_site())
    check(served)
    server = psutil.Process(served.site.server.pid)
    memory, written = server.memory_info().rss, server.io_counters().write_bytes
    sent = form_head(64 * MB) + bytes(63 * MB)

    with stalled(served.site, sent, 12):
        assert server.memory_info().rss - memory < MAX_UPLOADS_BYTES + 30 * MB
        wait_for(lambda: served.post("identify", served.key, bytes(60 * MB)).status_code == 400, 20)
    assert server.io_counters().write_bytes - written < 10 * MB


def test_slow_readers_and_oversized_heads_do_no_harm(site):
    """One test, so that the server is started once."""
    a_slow_reader_gets_the_whole_download_and_holds_no_thread(site)
    what_comes_before_a_body_is_bounded(site)


def a_slow_reader_gets_the_whole_download_and_holds_no_thread(site):
    whole = requests.get(site.url + DOWNLOAD).content

    with stalled(site, head("GET", DOWNLOAD, Connection="close"), THREADS + 1) as readers:
        assert requests.get(f"{site.url}/login", timeout=20).ok
        assert len(whole) > MB and readers[0].makefile("rb").read().endswith(whole)

    with connect(
        site, head("POST", "/api/v1/identify", Connection="close", Content_Length=20 * MB)
    ) as refused:
        refused.sendall(bytes(20 * MB))
        assert refused.recv(12).endswith(b"401")
    assert "Traceback" not in site.console


def what_comes_before_a_body_is_bounded(site):
    start = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n"
    for sent in (start + b"a: " + b"a" * 66_000, start + b"a: b\r\n" * 200, (start + b"\r\n") * 100):
        with connect(site, sent) as connection:
            assert connection.recv(12).endswith(b"400")
    with connect(site, head("GET", "/login", Content_Type=f'a/b; c="{";" * 60_000}"')) as connection:
        assert connection.recv(12).endswith(b"431")
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    assert site.api("POST", "people", json={"name": "A", "consent": "yes"}, headers=offer).status_code == 201
    with requests.Session() as session:
        assert all(session.get(f"{site.url}/healthz", headers={"A": "a" * 9000}).ok for _ in range(50))
    assert "Traceback" not in site.console
