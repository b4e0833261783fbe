from datetime import timedelta

from django.db.models import Min
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.accounts.access import AccountRequest
from core.accounts.models import Account
from core.accounts.permissions import Can
from core.backup.models import BackupSettings
from core.web.attention import Matter, watches

OLD_NIGHTLY, OLD = timedelta(days=2), timedelta(days=7)


@watches(Can.MANAGE_SETTINGS)
def backup(request: AccountRequest) -> Matter | None:
    config, link = BackupSettings.load(), (reverse("backups"), _("See the backups"))
    if config.error:
        return Matter(_("The nightly backup failed: %s.") % config.error, *link, urgent=True)
    if config.last_at:
        age = timezone.now() - config.last_at
        text = ngettext("The last backup is %d day old.", "The last backup is %d days old.", age.days)
        return Matter(text % age.days, *link) if age > (OLD_NIGHTLY if config.folder else OLD) else None
    began = Account.objects.aggregate(first=Min("created_at"))["first"]
    if began and timezone.now() - began < OLD:  # a new site has its checklist
        return None
    return Matter(_("This site has never been backed up."), *link)
