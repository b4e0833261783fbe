from typing import Any

from django.conf import settings
from django.dispatch import receiver
from django.urls import reverse
from django.utils.translation import gettext as _

from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.backup import removals
from core.backup.models import BackupSettings
from core.signals import Notice, collect_notices, starting


@receiver(starting)
def keep_record_of_removals(**kwargs: Any) -> None:
    removals.repeat_owed()  # a restore may have been interrupted
    removals.save_in(settings.DATA_DIR)


@receiver(collect_notices)
def backup_failed(request: AccountRequest, **kwargs: Any) -> Notice | None:
    if request.user.can[Can.MANAGE_SETTINGS] and (error := BackupSettings.load().error):
        return Notice(_("The nightly backup failed: %s.") % error, reverse("backups"), _("See the backups"))
    return None
