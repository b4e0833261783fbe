"""Getting the data folder and the database ready for use."""

import stat
import tempfile

from django.conf import settings
from django.core.management import CommandError

from core.models import Site
from core.storage.upgrades import upgrade


def prepare() -> None:
    """Make the folder and bring the database up to date. Safe while other processes do the same."""
    make_folder()
    upgrade()
    Site.load()


def make_folder() -> None:
    folder = settings.DATA_DIR
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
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
