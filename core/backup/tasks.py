"""Nightly backups."""

import shutil
from datetime import timedelta
from pathlib import Path

from django.db import DatabaseError
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.backup import removals
from core.backup.models import BackupSettings
from core.backup.writing import write_nightly
from core.jobs.queue import every
from core.models import Site
from core.storage import data_folder, scratch

NIGHT_HOUR = 2


@every(timedelta(minutes=20), _("Nightly backup"))
def back_up_nightly() -> None:
    """Once per night, or as soon afterwards as the site is running."""
    config, zone = BackupSettings.load(), Site.load().zone
    if not config.folder:
        return
    now, folder = timezone.localtime(timezone=zone), Path(config.folder)
    night = (now - timedelta(hours=NIGHT_HOUR)).replace(hour=NIGHT_HOUR, minute=0, second=0, microsecond=0)
    try:
        removals.save_in(folder)
        if not (config.last_nightly_at and night <= config.last_nightly_at <= now):
            data_folder.make_folder()  # a worker on another machine may have none yet
            write_nightly(folder, now.date())
            BackupSettings.change(last_nightly_at=now)
        # Left by an interrupted backup under 0.1.0, and full of faces.
        for interrupted in folder.glob(f"{scratch.PREFIX}*"):
            shutil.rmtree(interrupted)
    except (OSError, DatabaseError) as error:
        BackupSettings.note_failure(str(getattr(error, "strerror", error)))
    else:
        BackupSettings.change(error="")
