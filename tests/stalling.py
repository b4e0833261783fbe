"""Clients that stop half way, for a site that a test or a benchmark has started on loopback."""

import resource
import socket
import ssl
from contextlib import ExitStack, contextmanager

import requests

from core.tokens import new_token
from tests.faces import HOPPER

DOWNLOAD = "/static/drf_spectacular_sidecar/swagger-ui-dist/swagger-ui-bundle.js"  # over a megabyte


def head(method, path, **headers):
    lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
    return f"{method} {path} HTTP/1.1\r\nHost: localhost\r\n{lines}\r\n".encode()


def form_head(length):
    """Django reads this form for its CSRF token, so it is waited for though it has no credential."""
    return head(
        "POST",
        f"/enroll/{new_token()}/captures",
        Cookie=f"facesite_csrf={'a' * 32}",
        Referer="https://localhost/",
        Content_Type="multipart/form-data; boundary=x",
        Content_Length=length,
    )


def client_hello():
    outgoing = ssl.MemoryBIO()
    try:
        ssl.create_default_context().wrap_bio(
            ssl.MemoryBIO(), outgoing, server_hostname="localhost"
        ).do_handshake()
    except ssl.SSLWantReadError:
        return outgoing.read()


STALLS = {
    "silent": b"",
    "part of a header": b"GET /login HTTP/1.1\r\nHost: loc",
    "part of a small body": form_head(10_000) + b"--x",
    "64 MB declared": form_head(64 * 2**20),
    "a download not read": head("GET", DOWNLOAD),
}
HANDSHAKES = {"part of a TLS greeting": client_hello()[:20], "a TLS greeting alone": client_hello()}


class Served:
    """A kiosk and a program, each of which comes on a new connection."""

    def __init__(self, site, lan=False):
        self.site = site.start(*(["--lan", "--host", "127.0.0.1"] if lan else []))
        self.authority = str(site.data_dir / "lan" / "authority.pem")
        self.tls = ssl.create_default_context(cafile=self.authority) if lan else None
        self.url = f"{'https' if lan else 'http'}://127.0.0.1:{site.port}/api/v1"
        self.key = site.session.headers["Authorization"]
        self.secret = f"Bearer {site.command('create_kiosk', 'Door').stdout.strip()}"

    def post(self, path, secret, image):
        verify = self.authority if self.tls else True
        headers = {"Authorization": secret}
        return requests.post(
            f"{self.url}/{path}", files={"image": image}, headers=headers, verify=verify, timeout=60
        )

    def send_frame(self):
        attempt = self.post("kiosk/attempts", self.secret, b"").json()["id"]
        reply = self.post(f"kiosk/attempts/{attempt}/frames", self.secret, HOPPER.read_bytes())
        assert "state" in reply.json()


def connect(site, sent=b"", tls=None):
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 1400)  # or loopback swallows a download
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    connection.settimeout(60)
    connection.connect(("127.0.0.1", site.port))
    if tls:
        connection = tls.wrap_socket(connection, server_hostname="localhost")
    connection.sendall(sent)
    return connection


@contextmanager
def stalled(site, sent, count=1000, tls=None):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096), hard))
    with ExitStack() as stack:
        yield [stack.enter_context(connect(site, sent, tls)) for _ in range(count)]
