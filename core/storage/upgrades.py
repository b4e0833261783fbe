"""Bringing the database up to date, so that an upgrade either succeeds or changes nothing."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from filelock import BaseFileLock, FileLock, Timeout

from core.storage.scratch import scratch_folder

POSTGRES_LOCK = 0xFACE


def upgrade() -> None:
    """Apply any migrations that are due. Several processes may call this at once."""
    if connection.vendor == "sqlite":
        _upgrade_sqlite(safety_copy())
    elif is_behind(connection):
        # PostgreSQL can roll back changes to the schema, so it needs no safety copy.
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [POSTGRES_LOCK])
            migrate(connection)


def replacement_lock() -> BaseFileLock:
    """Held by whatever makes, migrates or replaces the database."""
    return FileLock(settings.DATA_DIR / "upgrade.lock")


@cache
def _serving_lock() -> BaseFileLock:
    return FileLock(settings.DATA_DIR / "serve.lock", timeout=0, thread_local=False)


def mark_as_running() -> None:
    """Until this process ends, nothing replaces or migrates the database under it."""
    with suppress(Timeout):  # another web process of this site has done so
        _serving_lock().acquire()


@contextmanager
def site_stopped() -> Iterator[None]:
    try:
        _serving_lock().acquire()
    except Timeout as error:
        raise CommandError("The site is running, and its database must change. Stop it first.") from error
    try:
        yield
    finally:
        _serving_lock().release()


def sqlite_path() -> Path:
    return Path(connection.settings_dict["NAME"])


def safety_copy() -> Path:
    return settings.DATA_DIR / "before-upgrade.sqlite3"


def is_behind(database: BaseDatabaseWrapper) -> bool:
    """Whether it needs migrating. One that is ahead of this version is refused."""
    executor = MigrationExecutor(database)
    loader = executor.loader
    unknown = loader.applied_migrations.keys() - loader.disk_migrations.keys()
    if unknown:
        database.close()
        raise CommandError("This data is from a newer Facesite, and was left untouched. Upgrade Facesite.")
    return bool(executor.migration_plan(loader.graph.leaf_nodes()))


def migrate(database: BaseDatabaseWrapper) -> None:
    # Django's `migrate` command would accept only the databases in the settings.
    executor = MigrationExecutor(database)
    executor.migrate(executor.loader.graph.leaf_nodes())


def copy_sqlite(target: Path) -> None:
    """Write a consistent copy of the live database, without its free pages."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(target)])


def _upgrade_sqlite(copy: Path) -> None:
    with replacement_lock():
        if copy.exists():  # an upgrade was interrupted
            _put_back(copy)
        if is_behind(connection):
            with site_stopped():
                _migrate_or_put_back(copy)


def _migrate_or_put_back(copy: Path) -> None:
    with scratch_folder() as scratch:
        copy_sqlite(partial := scratch / copy.name)
        partial.rename(copy)
    try:
        migrate(connection)
    except Exception as error:
        _put_back(copy)
        raise CommandError(f"The upgrade failed, and the data is as it was: {error}") from error
    copy.unlink()


def _put_back(copy: Path) -> None:
    connection.close()
    with (
        closing(sqlite3.connect(copy)) as source,
        closing(sqlite3.connect(sqlite_path())) as live,
    ):
        source.backup(live)
    copy.unlink()
