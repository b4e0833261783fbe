"""Nightly backups."""

import shutil
from datetime import timedelta
from pathlib import Path

from django.db import DatabaseError
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.backup.archive import write_backup
from core.backup.models import BackupSettings
from core.jobs.queue import every
from core.models import Site
from core.storage.upgrades import SCRATCH_PREFIX

NIGHT_HOUR = 2
NAME_PATTERN = "facesite-nightly-????-??-??.zip"


@every(timedelta(minutes=20), _("Nightly backup"))
def back_up_nightly() -> None:
    """Once per night, or as soon afterwards as the site is running."""
    config, zone = BackupSettings.load(), Site.load().zone
    now = timezone.localtime(timezone=zone)
    night = (now - timedelta(hours=NIGHT_HOUR)).replace(hour=NIGHT_HOUR, minute=0, second=0, microsecond=0)
    if not config.folder or (config.last_nightly_at and night <= config.last_nightly_at <= now):
        return
    folder = Path(config.folder)
    try:
        write_backup(newest := folder / f"facesite-nightly-{now:%Y-%m-%d}.zip")
        others = sorted(set(folder.glob(NAME_PATTERN)) - {newest}, reverse=True)
        for old in others[config.keep - 1 :]:
            old.unlink()
        for interrupted in folder.glob(f"{SCRATCH_PREFIX}*"):
            if interrupted.stat().st_mtime < (now - timedelta(days=1)).timestamp():
                shutil.rmtree(interrupted)
    except (OSError, DatabaseError) as error:
        BackupSettings.change(error=str(getattr(error, "strerror", error))[:200])
    else:
        BackupSettings.change(last_nightly_at=now, error="")
