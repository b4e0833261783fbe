"""A receiver of webhooks on loopback."""

import ssl
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append((self.path, dict(self.headers), body))
        with suppress(OSError):
            for part in self.server.reply():
                self.wfile.write(part)

    def log_message(self, *arguments):
        pass


class Receiver(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.received = f"http://127.0.0.1:{self.server_port}/hook", []
        self.answer(204)

    def use_https(self, authority_file):
        """Under the name localhost, with a certificate from a new authority."""
        authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("localhost").configure_cert(context)
        authority.cert_pem.write_to_path(authority_file)
        accept = self.get_request
        self.get_request = lambda: (context.wrap_socket(accept()[0], server_side=True), ("", 0))
        self.url = f"https://localhost:{self.server_port}/hook"

    def answer(self, status, *headers):
        self.reply = lambda: ["\r\n".join([f"HTTP/1.1 {status} Words", *headers, "", ""]).encode()]


@pytest.fixture
def receiver():
    with Receiver() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
