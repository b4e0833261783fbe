"""Making a backup the site's data, without what was erased or revoked since."""

import secrets
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connection
from django.utils import timezone

from core.backup import archive, removals
from core.backup.models import BackupSettings, Removal
from core.backup.transfer import copy_rows, sqlite_file
from core.jobs.queue import without_nudges
from core.models import Site
from core.storage import data_folder, upgrades
from core.storage.scratch import scratch_folder


@dataclass(frozen=True)
class Restored:
    records: list[Path]  # the records of removals that were at hand
    repeated: Counter[str]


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


def restore_backup(file: Path, records: Sequence[Path] = ()) -> Restored:
    """The site is touched only once the whole backup has been read, checked and brought up to date."""
    with upgrades.replacement_lock(), scratch_folder() as scratch:
        database = scratch / archive.MEMBER
        try:
            archive.unpack(file, database)
        except archive.Damaged as error:
            raise CommandError(
                f"{file} is not a Facesite backup, or it is damaged. Nothing was changed."
            ) from error
        with sqlite_file(database) as source:
            if upgrades.is_behind(source):
                upgrades.migrate(source)
            found = _adapt(source.alias, file.parent, records)
            if connection.vendor != "sqlite":
                upgrades.upgrade()
                copy_rows(source, connection)
        if connection.vendor == "sqlite":
            _swap_in(database)
    data_folder.prepare()
    with without_nudges():
        repeated = removals.repeat_owed()
    if Removal.objects.exists():
        removals.save_in(settings.DATA_DIR)
    return Restored(found, repeated)


def _adapt(alias: str, beside: Path, named: Sequence[Path]) -> list[Path]:
    """Tell the backup's database what has happened since. Returns the records that were read."""
    site = Site.objects.using(alias).get()
    config = BackupSettings.objects.using(alias).get_or_create(pk=1)[0]
    folders = [settings.DATA_DIR, beside, config.folder]
    # The original may still be running, and using the same folder for its nightly backups.
    config.copy_tag, config.last_nightly_at = secrets.token_hex(3), timezone.now()
    with suppress(DatabaseError):  # the site that is replaced may be damaged, or from an older version
        if data_folder.site_exists() and Site.objects.filter(signing_key=site.signing_key).exists():
            removals.save_in(settings.DATA_DIR)
            config.copy_tag = BackupSettings.load().copy_tag
            folders.append(BackupSettings.load().folder)
    config.save()

    name = removals.file_name(site)
    if wrong := [path for path in named if path.name != name]:
        raise CommandError(f"{wrong[0]} is not this site's record, which is {name}. Nothing was changed.")
    usual = (Path(folder, name).absolute() for folder in folders if folder)
    found = list(dict.fromkeys([*named, *filter(_is_at_hand, usual)]))
    removals.owe(set().union(*map(removals.read, found)), alias)
    return found


def _is_at_hand(record: Path) -> bool:
    with suppress(OSError):  # on this machine, the backup's nightly folder may be someone else's
        return record.is_file()
    return False


def _swap_in(database: Path) -> None:
    archive.flush(database)
    connection.close()
    live = upgrades.sqlite_path()
    for leftover in (f"{live}-wal", f"{live}-shm", upgrades.safety_copy()):
        Path(leftover).unlink(missing_ok=True)
    database.replace(live)
