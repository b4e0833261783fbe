from contextlib import suppress
from typing import Any

from django.dispatch import receiver
from django.urls import reverse
from django.utils.translation import gettext as _
from filelock import Timeout

from facesite.access import AccountRequest
from facesite.backup.models import BackupSettings
from facesite.signals import Notice, collect_notices, starting
from facesite.upgrades import serving_lock


@receiver(starting)
def mark_as_running(**kwargs: Any) -> None:
    with suppress(Timeout):  # another web process of this site holds it
        serving_lock().acquire()


@receiver(collect_notices)
def backup_failed(request: AccountRequest, **kwargs: Any) -> Notice | None:
    if request.user.is_administrator and (error := BackupSettings.load().error):
        return Notice(_("The nightly backup failed: %s.") % error, reverse("backups"), _("See the backups"))
    return None
