"""Getting the data folder and the database ready for use."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from facesite.models import Site

MIGRATION_LOCK = 0xFACE


def prepare() -> None:
    """Make the folder and bring the database up to date. Safe while other processes do the same."""
    make_folder()
    try:
        if _needs_migrating():
            with _only_migrator():
                if _needs_migrating():
                    call_command("migrate", verbosity=0, skip_checks=True)
        Site.load()
    except DatabaseError as error:
        raise CommandError(f"The database cannot be used: {str(error).splitlines()[0]}") from error


def make_folder() -> None:
    folder = settings.DATA_DIR
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        if folder.stat().st_mode & 0o077 and os.name == "posix":
            folder.chmod(0o700)
    except OSError as error:
        raise CommandError(
            f"Cannot write to the data folder {folder}: {error.strerror}. "
            "Choose another with FACESITE_DATA_DIR."
        ) from error


def _needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


@contextmanager
def _only_migrator() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
