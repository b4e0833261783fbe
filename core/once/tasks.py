from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.clock import trust
from core.clock.deadlines import recent
from core.jobs.queue import every
from core.once.models import Submission


@every(timedelta(minutes=15), _("Removing old replies to forms"))
def remove_old_submissions() -> None:
    answered = Submission.objects.filter(reply__isnull=False)
    answered.exclude(created_at__range=recent(Submission.REPLY_LIFETIME)).update(reply=None)
    if trust.is_trusted():
        Submission.objects.filter(created_at__lt=timezone.now() - Submission.LIFETIME).delete()
