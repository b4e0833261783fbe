"""Getting the data folder and the database ready for use."""

import stat
import uuid
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from core.models import Site
from core.storage import scratch, upgrades

MARKER = "holds-a-site"


def prepare() -> None:
    """Make the folder and bring the database up to date. Safe while other processes do the same."""
    make_folder()
    refuse_a_lost_database()
    scratch.remove_leftovers()
    upgrades.upgrade()
    Site.load()
    (settings.DATA_DIR / MARKER).touch()


def make_folder() -> None:
    folder = settings.DATA_DIR
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try_writing(folder)
        if folder.stat().st_mode & stat.S_ISVTX:  # like /tmp, which must not be made private
            raise CommandError(
                f"{folder} is shared by all users. Give FACESITE_DATA_DIR a folder of its own."
            )
        folder.chmod(0o700)
    except OSError as error:
        raise CommandError(
            f"Cannot write to the data folder {folder}: {error.strerror}. "
            "Choose another with FACESITE_DATA_DIR."
        ) from error


def try_writing(folder: Path) -> None:
    """Raise `OSError` if the folder is not writable.

    `tempfile` is not used, since on Windows it would hang.
    """
    (probe := folder / f".facesite-{uuid.uuid4()}").touch()
    probe.unlink()


def site_exists() -> bool:
    """Whether there is a database, even a damaged one."""
    if connection.vendor == "sqlite":
        try:
            return upgrades.sqlite_path().exists()
        except OSError as error:  # usually the folder is another user's
            raise CommandError(
                f"Cannot read the data folder {settings.DATA_DIR}: {error.strerror}."
            ) from error
    return _has_tables()


def refuse_a_lost_database() -> None:
    """Stop if this folder has held a site whose database is now missing or empty.

    A new, empty site in its place would look healthy, and its backups would push out the real ones.
    """
    with upgrades.replacement_lock():
        if upgrades.safety_copy().exists():  # it is about to be put back
            return
        # Only the size is checked, since opening an empty file would make SQLite turn it into a database.
        emptied = (
            connection.vendor == "sqlite" and site_exists() and not upgrades.sqlite_path().stat().st_size
        )
        if emptied or ((settings.DATA_DIR / MARKER).exists() and not (site_exists() and _has_tables())):
            raise CommandError(
                f"{settings.DATA_DIR} has held a site, but its database is missing or empty. "
                "Check FACESITE_DATABASE_URL, or run `facesite restore FILE --replace`. "
                "For a new site, give FACESITE_DATA_DIR a new folder."
            )


def _has_tables() -> bool:
    return Site._meta.db_table in connection.introspection.table_names()
