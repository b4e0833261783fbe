from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.jobs.queue import every
from core.once.models import Submission


@every(timedelta(minutes=15), _("Removing old replies to forms"))
def remove_old_submissions() -> None:
    now = timezone.now()
    recent = (now - Submission.REPLY_LIFETIME, now + Submission.REPLY_LIFETIME)
    Submission.objects.filter(reply__isnull=False).exclude(created_at__range=recent).update(reply=None)
    Submission.objects.filter(created_at__lt=now - Submission.LIFETIME).delete()
