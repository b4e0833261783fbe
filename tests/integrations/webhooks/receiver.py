"""A receiver of webhooks on loopback."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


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

    def answer(self, status, *headers):
        self.reply = lambda: ["\r\n".join([f"HTTP/1.1 {status} Words", *headers, "", ""]).encode()]


@pytest.fixture
def receiver():
    with Receiver() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
