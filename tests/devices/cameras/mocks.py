"""Cameras on loopback that answer as a test tells them to."""

import socketserver
import threading
from contextlib import contextmanager, suppress
from http.client import parse_headers


class _Handler(socketserver.StreamRequestHandler):
    def handle(self):
        self.server.connections += 1
        with suppress(OSError):
            while line := self.rfile.readline().decode():
                headers = parse_headers(self.rfile)
                self.server.requests.append((line, headers))
                self.wfile.write(self.server.answer(line, headers))


@contextmanager
def mock_camera(answer=lambda line, headers: b""):
    """`answer` gets a request's first line and its headers, and gives the bytes of the reply."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Handler) as server:
        server.answer, server.requests, server.connections = answer, [], 0
        server.daemon_threads, server.host = True, f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def reply(status, *headers, body=b"", protocol="HTTP/1.1"):
    lines = [f"{protocol} {status} Words", *headers, f"Content-Length: {len(body)}", "", ""]
    return "\r\n".join(lines).encode() + body


def snapshots(picture):
    """`picture()` gives the JPEG of the moment."""
    return mock_camera(lambda *request: reply(200, "Content-Type: image/jpeg", body=picture()))
