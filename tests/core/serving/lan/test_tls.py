"""A real `facesite serve --lan`, listening and reached on loopback alone."""

import socket
import struct
from contextlib import ExitStack

import requests

from core.serving.gateway import THREADS
from core.serving.lan.certificates import AUTHORITY_FILE, Identity
from tests.stalling import client_hello


def test_https_is_served_whatever_other_clients_do(new_site):
    site = new_site().start("--lan", "--host", "127.0.0.1")
    url, trusted = f"https://127.0.0.1:{site.port}", site.data_dir / "lan" / AUTHORITY_FILE
    authority = Identity.read(trusted)
    assert f"running at {url}" in site.console and "█" in site.console
    assert authority.fingerprint in site.console
    assert trusted.stat().st_mode & 0o077 == 0
    session = requests.Session()
    session.trust_env, session.verify = False, str(trusted)

    for sent in [b"", client_hello(), b"GET /login HTTP/1.1\r\nHost: localhost\r\n\r\n", b"\x16junk"] * 10:
        with socket.create_connection(("127.0.0.1", site.port)) as rude:
            rude.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))  # ends with a reset
            rude.sendall(sent)
    with ExitStack() as stack:
        # More clients than threads at each point where a weak signal can leave a handshake.
        for sent in (b"", client_hello()[:20], client_hello()):
            for _ in range(THREADS + 1):
                stack.enter_context(socket.create_connection(("127.0.0.1", site.port))).sendall(sent)
        # The server would drop those clients only after 30 seconds.
        login = session.get(f"{url}/login", timeout=20)
    assert [cookie.secure for cookie in login.cookies] == [True]
    assert "Strict-Transport-Security" not in login.headers
    assert "Traceback" not in site.console

    plain = session.get(
        f"{site.url}/login?a=1", headers={"X-Forwarded-Proto": "https"}, allow_redirects=False
    )
    assert (plain.status_code, plain.headers["Location"]) == (307, f"{url}/login?a=1")
    for base in (url, site.url):
        assert (
            session.get(f"{base}/login", headers={"Host": "other.test"}, allow_redirects=False).status_code
            == 400
        )
    assert session.get(f"{url}/trust/facesite.crt").content == authority.der
    assert authority.fingerprint in session.get(f"{url}/trust").text
