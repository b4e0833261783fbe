import io
import zipfile
from contextlib import suppress

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from core.jobs.runner import run_pending
from enrollment.importing import archives
from enrollment.importing.layout import place_files
from enrollment.importing.reasons import UnreadableError
from enrollment.importing.views import MAX_ZIPPED_PHOTO_BYTES
from tests.enrollment.importing.sources import zipped


@pytest.mark.parametrize("encoding", ["utf-8", "cp850"])
def test_names_are_read_from_zips_that_do_not_state_their_encoding(encoding):
    name = "Søren Núñez.jpg".encode(encoding)
    data = zipped({"x" * len(name): b""}).replace(b"x" * len(name), name)
    assert archives.open_zip(io.BytesIO(data)).namelist() == ["Søren Núñez.jpg"]


def test_a_zip_is_judged_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1000)
    locked = bytearray(zipped({"a": b""}))
    locked[locked.index(b"PK\1\2") + 8] |= archives.ENCRYPTED
    for data, cause in (
        (zipped({"a": bytes(600), "b": bytes(600)}), "holds more than"),
        (zipped({"a": b""}, zipfile.ZIP_BZIP2), "unusual way"),
        (locked, "password"),
        (zipped({"a": b""})[:-9], "cut off"),
    ):
        with pytest.raises(UnreadableError, match=cause):
            archives.open_zip(io.BytesIO(data))


def test_a_member_that_is_larger_than_it_claims_is_not_read():
    archive = archives.open_zip(io.BytesIO(zipped({"a": bytes(10**6)})))
    [member] = archive.infolist()
    member.file_size = 10
    assert archives.read_member(archive, member) is None


def test_a_long_listing_is_refused_unread_but_a_longer_photo_is_read(monkeypatch):
    monkeypatch.setattr(archives, "MAX_LISTING_BYTES", 100_000)
    with pytest.raises(UnreadableError, match="too many files"):
        archives.open_zip(io.BytesIO(zipped({str(n): b"" for n in range(3000)})))
    archive = archives.open_zip(io.BytesIO(zipped({"a": bytes(200_000)}, zipfile.ZIP_STORED)))
    assert archives.read_member(archive, archive.infolist()[0]) == bytes(200_000)


@pytest.mark.parametrize("path", ["a/" * 31 + "b.jpg", "a" * 1000 + ".jpg"], ids=["deep", "long"])
def test_an_endless_path_is_refused(path):
    with pytest.raises(UnreadableError, match="path is too long"):
        place_files([path])


@given(st.lists(st.tuples(st.integers(0, 250), st.binary(min_size=1, max_size=4)), max_size=4))
def test_a_mangled_zip_gives_its_true_files_or_a_named_cause(edits):
    data = bytearray(zipped({"photos/Ada/1.jpg": b"a" * 99, "photos/Zoë.png": b"b"}))
    for start, replacement in edits:
        data[start : start + len(replacement)] = replacement
    with suppress(UnreadableError):
        archive = archives.open_zip(io.BytesIO(data))
        assert {archives.read_member(archive, m) for m in archive.infolist()} <= {b"a" * 99, b"b", None}
        place_files(archive.namelist())


def test_an_uploaded_zip_skips_a_photo_that_is_too_large_to_store_beside_it(operator):
    file = SimpleUploadedFile("a.zip", zipped({"Ada.jpg": bytes(MAX_ZIPPED_PHOTO_BYTES + 1)}))
    page = operator.post("/people/import", {"file": file}).url
    run_pending()
    assert "can have 32 MB" in operator.get(page).text
