"""Giving a backup its name without overwriting another, and removing the site's oldest."""

import errno
import glob
import itertools
import os
import shutil
from collections.abc import Callable
from datetime import date, datetime
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _

from core.backup import archive
from core.backup.models import BackupSettings, site_tag
from core.models import Site
from core.storage import upgrades
from core.storage.scratch import scratch_folder

NIGHTLY = "facesite-nightly-????-??-??*.zip"


def write_named(file: Path) -> Path | None:
    """Write a backup to `file`. If a backup has that name already, rename it and return its new name."""
    earlier = f"{glob.escape(file.stem)}.earlier-*{glob.escape(file.suffix)}"
    aside = None

    def make_way() -> Path:
        nonlocal aside
        if file.exists() and file.stat().st_size:
            made = datetime.fromtimestamp(file.stat().st_mtime, Site.load().zone).date()
            aside = file.rename(_free_name(file.with_stem(f"{file.stem}.earlier-{made}")))
        return file

    _write(file, _own(file.parent, earlier, glob.escape(file.name)), make_way)
    for old in list(_own(file.parent, earlier))[BackupSettings.load().keep :]:
        old.unlink()
    return aside


def write_nightly(folder: Path, day: date) -> None:
    file = folder / f"facesite-nightly-{day}.zip"
    _write(file, _own(folder, NIGHTLY), lambda: _free_name(file))
    # `keep` counts days and not files, so that several backups today do not push out last week's.
    days = {each: each.name[: len(file.stem)] for each in _own(folder, NIGHTLY)}
    kept = list(dict.fromkeys(days.values()))[: BackupSettings.load().keep]
    for each in days:
        if days[each] not in kept:
            each.unlink()


def nightly_backups(folder: Path) -> tuple[list[Path], list[Path]]:
    """The nightly backups in the folder: this site's, newest first, and then those of other sites."""
    own = list(_own(folder, NIGHTLY))
    return own, sorted(set(folder.glob(NIGHTLY)) - set(own), reverse=True)


def _write(file: Path, earlier: dict[Path, int], choose_name: Callable[[], Path]) -> None:
    """Make a backup in the data folder, and then move it into place, so that no half file gets its name.

    `earlier` is the result of `_own`. `choose_name` is called last, and returns the final path.
    """
    owner, folder = _owner(), file.parent
    with scratch_folder() as scratch:
        for leftover in folder.glob(f"*.{owner}.unfinished"):
            leftover.unlink()
        unfinished = folder / f"{file.name}.{owner}.unfinished"
        unfinished.touch()  # an unwritable folder fails here, before the slow part
        try:
            _require_room()
            shutil.move(archive.pack(scratch, f"{owner} {max(earlier.values(), default=0) + 1}"), unfinished)
            archive.flush(unfinished)
            unfinished.replace(file := choose_name())
        except archive.Damaged as error:
            raise OSError(errno.EIO, _("The database is damaged, so its copy would not restore")) from error
        finally:
            unfinished.unlink(missing_ok=True)
    BackupSettings.change(last_at=timezone.now(), last_file=str(file.absolute()))


def _require_room() -> None:
    """Refuse to start without room for the copy and its zip, since a full disk would stop check-ins."""
    size = upgrades.sqlite_path().stat().st_size if connection.vendor == "sqlite" else 0
    if shutil.disk_usage(settings.DATA_DIR).free < 2.2 * size:
        raise OSError(errno.ENOSPC, _("The data folder needs room for two more copies of the database"))


def _free_name(file: Path) -> Path:
    numbered = (file.with_stem(f"{file.stem}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([file], numbered) if not each.exists())


def _owner() -> str:
    return site_tag(Site.load()) + BackupSettings.load().copy_tag


def _own(folder: Path, *patterns: str) -> dict[Path, int]:
    """This site's backups with their serial numbers, highest first. Dates could be from a wrong clock."""
    mine, numbers = _owner(), {}
    original = not BackupSettings.load().copy_tag
    for file in itertools.chain.from_iterable(map(folder.glob, patterns)):
        label = archive.label_of(file)
        owner, _space, number = (label or "").partition(" ")
        if owner == mine and number.isdecimal():
            numbers[file] = int(number)
        elif original and not label and os.access(file, os.R_OK):  # made by 0.1.0, or damaged
            numbers[file] = 0
    return dict(sorted(numbers.items(), key=lambda item: item[::-1], reverse=True))
