"""Reading a zip without unpacking it, and within limits."""

import zlib
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from django.utils.translation import gettext as _

from enrollment.importing.reasons import UnreadableError

MAX_UNPACKED_BYTES = 2**30
MAX_LISTING_BYTES = 16 * 2**20
ENCRYPTED = 0x1


class _Rationed:
    """A file that refuses very large reads. `ZipFile` reads a listing at once, into ten times its size."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file, self.most = file, MAX_LISTING_BYTES
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1) -> bytes:
        if size > self.most:
            raise UnreadableError(_("The zip lists too many files. Import it in parts."))
        return self.file.read(size)


def open_zip(file: IO[bytes]) -> ZipFile:
    rationed: Any = _Rationed(file)
    try:
        try:
            archive = ZipFile(rationed, metadata_encoding="utf-8")  # macOS writes UTF-8 without saying so
        except UnicodeDecodeError:
            archive = ZipFile(rationed, metadata_encoding="cp850")  # Windows Explorer, in western Europe
    except (BadZipFile, NotImplementedError, ValueError, OSError) as error:
        raise UnreadableError(_("The file is damaged or cut off.")) from error
    rationed.most = MAX_UNPACKED_BYTES
    members = archive.infolist()
    if any(member.flag_bits & ENCRYPTED for member in members):
        raise UnreadableError(_("The zip has a password. Unpack it, and import the folder."))
    # With bzip2 or LZMA, `zipfile` may unpack far more than the size that the zip states.
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise UnreadableError(_("The zip is compressed in an unusual way. Unpack it, and import the folder."))
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise UnreadableError(
            _("The zip holds more than %d GB. Unpack it, and import the folder.")
            % (MAX_UNPACKED_BYTES // 2**30)
        )
    return archive


def read_member(archive: ZipFile, member: ZipInfo) -> bytes | None:
    """None if it is damaged."""
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except (BadZipFile, NotImplementedError, ValueError, OSError, EOFError, zlib.error):
        return None
