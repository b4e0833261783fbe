import shutil
from dataclasses import replace

import pytest

from tests.faces import MODELS_DIR
from tests.hub import LFS_STUB
from vision import model_hub
from vision.model_files import SFACE, YUNET, ModelFilesError

MODEL_FILES = (YUNET, SFACE)


def verify(folder):
    for file in MODEL_FILES:
        file.read(folder)


def download(folder):
    for file in MODEL_FILES:
        file.download(folder)


def test_missing_and_damaged_files_are_named(tmp_path):
    with pytest.raises(ModelFilesError, match=f"Cannot read .*{YUNET.name}"):
        verify(tmp_path)
    shutil.copy(MODELS_DIR / YUNET.name, tmp_path)
    (tmp_path / SFACE.name).write_bytes((MODELS_DIR / SFACE.name).read_bytes()[:-1])
    with pytest.raises(ModelFilesError, match=f"{SFACE.name} is damaged"):
        verify(tmp_path)
    (tmp_path / SFACE.name).write_bytes(LFS_STUB)
    with pytest.raises(ModelFilesError, match=f"{SFACE.name} is only a Git LFS stub"):
        verify(tmp_path)


def test_a_files_own_check_passes_a_copy_but_never_a_download(hub, tmp_path):
    file, hub.body = replace(YUNET, revision="abc", check=lambda data: data == b"export"), b"export"
    with pytest.raises(ModelFilesError, match="wrong checksum"):
        file.download(tmp_path)
    assert "/resolve/abc/" in hub.requests[0][0]
    file.save(b"export", tmp_path)
    assert file.read(tmp_path) == b"export"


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


def test_a_refusal_is_named_at_once(hub, tmp_path):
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


@pytest.mark.parametrize(("listening", "cause"), [(True, "timed out"), (False, "refused")])
def test_a_silent_or_absent_hub_gives_one_line(hub, tmp_path, monkeypatch, listening, cause):
    monkeypatch.setattr(model_hub, "SILENCE_SECONDS", 0.2)
    hub.answering.clear()
    if not listening:
        hub.shutdown()
        hub.socket.close()
    with pytest.raises(ModelFilesError, match=f"Cannot download .*{cause}") as caught:
        download(tmp_path)
    assert "\n" not in str(caught.value)
