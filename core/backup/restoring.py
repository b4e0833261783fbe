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
class Records:
    """The records of removals that a restore found."""

    read: list[Path]
    of_other_copies: list[Path]  # not applied, since such a copy may have been only a trial
    complete: bool


def in_use_elsewhere() -> bool:
    """Whether other programs are connected to PostgreSQL. Our file lock sees only this machine."""
    if connection.vendor == "sqlite":
        return False
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND usename = current_user "
            "AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
        )
        return bool(cursor.fetchone())


def restore_backup(file: Path, named: Sequence[Path] = ()) -> tuple[Records, Counter[str]]:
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
            records = _adapt(source.alias, file.parent, named)
            if connection.vendor != "sqlite":
                upgrades.upgrade()
                copy_rows(source, connection)
        if connection.vendor == "sqlite":
            _swap_in(database)
    data_folder.prepare()
    with without_nudges():
        repeated = removals.repeat_owed()
    removals.save_in(settings.DATA_DIR)
    return records, repeated


def _adapt(alias: str, beside: Path, named: Sequence[Path]) -> Records:
    """Give the unpacked database its identity as a copy, and the removals made since the backup.

    `beside` is the backup's folder, and `named` are the records that were given with `--record`.
    """
    site = Site.objects.using(alias).get()
    config = BackupSettings.objects.using(alias).get_or_create(pk=1)[0]
    folders, made_by = [str(beside), config.folder], config.copy_tag
    # The original may still be running and share the backup folder, so a copy gets a tag of its own. A site
    # that is restored over itself keeps its tag, below.
    config.copy_tag, config.last_nightly_at = secrets.token_hex(3), timezone.now()
    with suppress(DatabaseError):  # the site that is replaced may be damaged, or from an older version
        if data_folder.site_exists() and Site.objects.filter(signing_key=site.signing_key).exists():
            removals.save_in(settings.DATA_DIR)
            config.copy_tag = BackupSettings.load().copy_tag
            folders.append(BackupSettings.load().folder)
    config.save()

    prefix = removals.prefix(site)
    if wrong := [path for path in named if not path.name.startswith(prefix)]:
        raise CommandError(f"{wrong[0]} is not a record of this site, {prefix}*.txt. Nothing was changed.")
    nearby = {path for folder in filter(None, folders) for path in _records_in(Path(folder), prefix)}
    own = {path for path in nearby if path.stem in (prefix + made_by, prefix + config.copy_tag)}
    read = own | _records_in(settings.DATA_DIR, prefix) | {path.resolve() for path in named}
    complete = _take_in([removals.read(path) for path in read], alias)
    others = [path for path in sorted(nearby) if path.name not in {each.name for each in read}]
    return Records(sorted(read), others, complete)


def _records_in(folder: Path, prefix: str) -> set[Path]:
    with suppress(OSError):  # the folder that the backup names may be unreadable on this machine
        return set(folder.resolve().glob(f"{prefix}*.txt"))
    return set()


def _take_in(records: list[set[str]], alias: str) -> bool:
    """Mark the records' removals as owed, and return whether any record is complete.

    A record is complete if it has gained no gap line since the backup. If none is, a gap line is added, so
    that later restores warn too.
    """
    rows = Removal.objects.using(alias)
    known = set(rows.values_list("line", flat=True))
    removals.owe(set().union(*records), alias)
    complete = any(not any(line.startswith(removals.GAP) for line in lines - known) for lines in records)
    if not complete:
        rows.create(line=removals.GAP + secrets.token_hex(8))
    return complete


def _swap_in(database: Path) -> None:
    archive.flush(database)
    connection.close()
    live = upgrades.sqlite_path()
    for leftover in (f"{live}-wal", f"{live}-shm", upgrades.safety_copy()):
        Path(leftover).unlink(missing_ok=True)
    database.replace(live)
