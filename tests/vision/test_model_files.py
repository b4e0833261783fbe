import shutil
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.faces import MODELS_DIR
from vision import model_hub
from vision.model_files import MODEL_FILES, SFACE, YUNET, ModelFilesError, download, verify


class Hub(BaseHTTPRequestHandler):
    """Like the real one, it redirects to where the bytes are."""

    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        name = self.path.rpartition("/")[2]
        if "/resolve/main/" in self.path:
            self.send_response(self.server.status)
            self.send_header("Location", f"/storage/{name}")
            self.end_headers()
        else:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(self.server.body or (MODELS_DIR / name).read_bytes())

    def log_message(self, *_):
        pass


@pytest.fixture
def use_port(monkeypatch):
    def use(port):
        template = f"http://127.0.0.1:{port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)  # the hub is now our own

    return use


@pytest.fixture
def hub(use_port):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.status, server.body = [], 302, None
        use_port(server.server_port)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_missing_and_damaged_files_are_named(tmp_path):
    with pytest.raises(ModelFilesError, match=f"Cannot read .*{YUNET.name}"):
        verify(tmp_path)
    shutil.copy(MODELS_DIR / YUNET.name, tmp_path)
    (tmp_path / SFACE.name).write_bytes((MODELS_DIR / SFACE.name).read_bytes()[:-1])
    with pytest.raises(ModelFilesError, match=f"{SFACE.name} is damaged"):
        verify(tmp_path)


def test_download_fetches_both_files_and_sends_no_token(hub, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HF_TOKEN", "hf_private")
    download(tmp_path / "models")
    verify(tmp_path / "models")
    assert {path.name for path in (tmp_path / "models").iterdir()} == {file.name for file in MODEL_FILES}
    assert hub.requests[0][0] == f"/{YUNET.repository}/resolve/main/{YUNET.name}"
    assert not any("Authorization" in headers for _, headers in hub.requests)
    assert not capsys.readouterr().out


def test_download_replaces_only_what_is_damaged(hub, tmp_path):
    shutil.copy(MODELS_DIR / SFACE.name, tmp_path)
    (tmp_path / YUNET.name).write_bytes(b"damaged")
    download(tmp_path)
    verify(tmp_path)
    assert all(path.endswith(YUNET.name) for path, _ in hub.requests)


def test_a_refusal_is_not_retried(hub, tmp_path):
    hub.status = 403
    with pytest.raises(ModelFilesError, match="answered 403"):
        download(tmp_path)
    assert len(hub.requests) == 1


def test_wrong_bytes_are_never_saved(hub, tmp_path):
    hub.body = b"<html>Log in to this network</html>"
    with pytest.raises(ModelFilesError, match="wrong checksum"):
        download(tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_folder_that_cannot_be_written_is_named(hub, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ModelFilesError, match="Cannot save"):
        download(tmp_path / "file" / "models")


@pytest.mark.parametrize(("listening", "message"), [(True, "did not answer"), (False, "Cannot download")])
def test_a_silent_or_absent_hub_gives_one_line(use_port, tmp_path, monkeypatch, listening, message):
    monkeypatch.setattr(model_hub, "FIRST_BYTE_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listening:
            silent.listen()
        use_port(silent.getsockname()[1])
        with pytest.raises(ModelFilesError, match=message) as caught:
            download(tmp_path)
    assert "\n" not in str(caught.value)
