"""A backup is a zip, for its checksum, of one SQLite database, whichever database the site runs on."""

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
PIECE_BYTES = 16 * 2**20  # flushed one by one, since a check-in's own flush waits behind what is under way


class Damaged(Exception):
    """The file is not a whole and sound backup."""


def pack(scratch: Path, label: str) -> Path:
    """A new backup, which has passed a restore's checks."""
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
    database.unlink()  # written over, ext4 would flush all of it, and check-ins would wait for the disk
    unpack(packed, database)
    return packed


def _leave_out_uploads(database: Path) -> None:
    """The rows of each model that says `backed_up = False`."""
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
    """None if it is not a backup. Those of 0.1.0 have an empty label."""
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.comment.decode(errors="replace") if archive.namelist() == [MEMBER] else None
    except (zipfile.BadZipFile, OSError):
        return None


def flush(file: Path) -> None:
    with file.open("r+b") as written:
        os.fsync(written.fileno())
