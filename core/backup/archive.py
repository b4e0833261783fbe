"""A backup is a zip, for its checksum, of one SQLite database, whichever database the site runs on."""

import os
import shutil
import zipfile
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connection
from django.utils import timezone

from core.backup.models import BackupSettings
from core.backup.transfer import copy_rows, sqlite_file
from core.models import Site
from core.storage import upgrades
from core.storage.upgrades import SCRATCH_PREFIX

MEMBER = "facesite.sqlite3"


def write_backup(file: Path) -> None:
    """The file appears whole or not at all."""
    with TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=file.parent) as scratch:
        database, packed = Path(scratch, MEMBER), Path(scratch, "backup.zip")
        if connection.vendor == "sqlite":
            upgrades.copy_sqlite(database)
        else:
            with sqlite_file(database) as target:
                upgrades.migrate(target)
                copy_rows(connection, target)
        with packed.open("wb") as output:
            with zipfile.ZipFile(output, "w") as archive:
                archive.write(database, MEMBER)
            output.flush()
            os.fsync(output.fileno())
        packed.replace(file)
    BackupSettings.change(last_at=timezone.now())


def is_backup(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.namelist() == [MEMBER]
    except zipfile.BadZipFile:
        return False


def site_exists() -> bool:
    if connection.vendor == "sqlite":
        try:
            return Path(connection.settings_dict["NAME"]).exists()
        except OSError as error:  # usually the folder is another user's
            raise CommandError(
                f"Cannot read the data folder {settings.DATA_DIR}: {error.strerror}."
            ) from error
    return Site._meta.db_table in connection.introspection.table_names()


def in_use_elsewhere() -> bool:
    """The lock in the data folder cannot see the site's processes on other machines."""
    if connection.vendor == "sqlite":
        return False
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND usename = current_user "
            "AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
        )
        return bool(cursor.fetchone())


def restore_backup(file: Path) -> None:
    """The site is touched only once the whole backup has been read, checked and brought up to date."""
    with (
        upgrades.replacement_lock(),
        TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=settings.DATA_DIR) as scratch,
    ):
        database = Path(scratch, MEMBER)
        _unpack(file, database)
        with sqlite_file(database) as source:
            if upgrades.is_behind(source):
                upgrades.migrate(source)
            if connection.vendor != "sqlite":
                upgrades.upgrade()
                copy_rows(source, connection)
                return
        connection.close()
        live = Path(connection.settings_dict["NAME"])
        for leftover in (f"{live}-wal", f"{live}-shm", upgrades.safety_copy()):
            Path(leftover).unlink(missing_ok=True)
        database.replace(live)


def _unpack(file: Path, database: Path) -> None:
    damaged = CommandError(f"{file} is not a Facesite backup, or it is damaged. Nothing was changed.")
    try:
        with zipfile.ZipFile(file) as archive, archive.open(MEMBER) as packed, database.open("wb") as output:
            shutil.copyfileobj(packed, output)
            output.flush()
            os.fsync(output.fileno())
        with sqlite_file(database) as source, source.cursor() as cursor:
            cursor.execute("PRAGMA integrity_check")
            if cursor.fetchone() != ("ok",) or not Site.objects.using(source.alias).exists():
                raise damaged
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, DatabaseError) as error:
        raise damaged from error
