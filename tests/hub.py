"""A model hub of our own, on loopback."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.faces import MODELS_DIR

LFS_STUB = b"version https://git-lfs.github.com/spec/v1\noid sha256:fb143eea\nsize 10667852\n"


class Hub(BaseHTTPRequestHandler):
    """Like the real one, it redirects to where the bytes are."""

    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        self.server.answering.wait()
        file = MODELS_DIR / self.path.rpartition("/")[2]
        with suppress(ConnectionError):
            if "/resolve/" in self.path:
                self.send_response(self.server.status if file.exists() else 404)
                self.send_header("Location", f"/storage/{file.name}")
                self.end_headers()
            else:
                self.send_response(200)
                self.end_headers()
                self.wfile.write(self.server.body or file.read_bytes())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    """Clear `answering` to make it silent. A site in another process needs its `variables`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.status, server.body, server.answering = [], 302, None, threading.Event()
        server.answering.set()
        url = f"http://127.0.0.1:{server.server_port}"
        server.variables = {"HF_ENDPOINT": url, "HF_HUB_OFFLINE": "0", "FACESITE_MODELS_DIR": ""}
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.answering.set()
        server.shutdown()
