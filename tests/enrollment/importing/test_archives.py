import io
import zipfile

import pytest

from enrollment.importing import archives
from enrollment.importing.reasons import UnreadableError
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
