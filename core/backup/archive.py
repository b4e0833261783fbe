"""The backup file: a zip that holds one SQLite database, also for a site on PostgreSQL.

The zip is there for its checksum. Its comment is a label: which site made it, and a serial number.
"""

import os
import shutil
import zipfile
import zlib
from pathlib import Path

from django.apps import apps
from django.db import DatabaseError, connection

from core.backup.transfer import copy_rows, sqlite_file
from core.models import Site
from core.storage import upgrades
from core.storage.durability import without_waiting_for_disk

MEMBER = "facesite.sqlite3"
PIECE_BYTES = 16 * 2**20  # synced piece by piece, so that a check-in's own sync never waits long


class Damaged(Exception):
    """The file is not a whole and sound backup."""


def pack(scratch: Path, label: str) -> Path:
    """Make a backup in `scratch`, and check it as a restore would. Raises `Damaged` if it fails."""
    database, packed = scratch / MEMBER, scratch / "backup.zip"
    if connection.vendor == "sqlite":
        with without_waiting_for_disk("OFF"):
            upgrades.copy_sqlite(database)
    else:
        with sqlite_file(database) as target:
            upgrades.migrate(target)
            copy_rows(connection, target)
    _leave_out_uploads(database)
    with packed.open("wb") as output, zipfile.ZipFile(output, "w") as archive:
        archive.comment = label.encode()
        entry = zipfile.ZipInfo.from_file(database, MEMBER)
        with database.open("rb") as source, archive.open(entry, "w") as member:
            while piece := source.read(PIECE_BYTES):
                member.write(piece)
                os.fsync(output.fileno())
    database.unlink()  # if it were overwritten instead, ext4 would sync it all and hold up check-ins
    unpack(packed, database)
    return packed


def _leave_out_uploads(database: Path) -> None:
    """Delete from the copy the rows of models that set `backed_up = False`, such as uploaded videos."""
    with sqlite_file(database) as copy:
        tables = copy.introspection.table_names()  # an older database lacks some
        models = [
            m for m in apps.get_models() if not getattr(m, "backed_up", True) and m._meta.db_table in tables
        ]
        if sum(model._base_manager.using(copy.alias).all().delete()[0] for model in models):
            copy.cursor().execute("VACUUM")


def unpack(file: Path, database: Path) -> None:
    try:
        with zipfile.ZipFile(file) as archive, archive.open(MEMBER) as packed, database.open("wb") as output:
            shutil.copyfileobj(packed, output)
        with sqlite_file(database) as source, source.cursor() as cursor:
            cursor.execute("PRAGMA integrity_check")
            if cursor.fetchone() != ("ok",) or not Site.objects.using(source.alias).exists():
                raise Damaged
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, DatabaseError) as error:
        raise Damaged from error


def label_of(file: Path) -> str | None:
    """The backup's label, or None if the file is not a backup. Backups from 0.1.0 have an empty label."""
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.comment.decode(errors="replace") if archive.namelist() == [MEMBER] else None
    except (zipfile.BadZipFile, OSError):
        return None


def flush(file: Path) -> None:
    with file.open("r+b") as written:
        os.fsync(written.fileno())
