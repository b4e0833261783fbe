import shutil
import time
from datetime import timedelta

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from core.jobs.queue import every
from core.web.spreadsheets import SCRATCH

SCRATCH_SECONDS = 3600


@every(timedelta(minutes=10), _("Removing unfinished downloads"))
def remove_unfinished_downloads() -> None:
    """Only a server that was killed leaves one."""
    for folder in settings.DATA_DIR.glob(f"{SCRATCH}*"):
        if folder.stat().st_mtime < time.time() - SCRATCH_SECONDS:
            shutil.rmtree(folder)
