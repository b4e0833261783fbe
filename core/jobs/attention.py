from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.models import Job, Site
from core.serving.health import worker_is_up
from core.web.attention import Matter, count_of, watches


@watches(Can.WATCH_SITE)
def no_worker(request: AccountRequest) -> Matter | None:
    if worker_is_up(Site.load()):
        return None
    text = _("No worker is running. Check-in carries on, but new faces and erasures are waiting.")
    return Matter(text, reverse("jobs"), _("See the jobs"), urgent=True)


@watches(Can.WATCH_SITE)
def failed_jobs(request: AccountRequest) -> Matter | None:
    if not (count := count_of(Job.objects.filter(failed=True))):
        return None
    text = ngettext("%d background job has failed.", "%d background jobs have failed.", count)
    return Matter(text % count, reverse("jobs"), _("Try again"), count)
