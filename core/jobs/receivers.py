from typing import Any

from django.dispatch import receiver
from django.urls import reverse
from django.utils.translation import gettext as _

from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.models import Job, Site
from core.serving.health import worker_is_up
from core.signals import Notice, collect_notices


@receiver(collect_notices)
def work_not_done(request: AccountRequest, **kwargs: Any) -> Notice | None:
    if not request.user.can[Can.WATCH_SITE]:
        return None
    if not worker_is_up(Site.load()):
        text = _("No worker is running. Check-in carries on, but new faces and erasures are waiting.")
    elif Job.objects.filter(failed=True).exists():
        text = _("Some background work has failed.")
    else:
        return None
    return Notice(text, reverse("jobs"), _("See the jobs"))
