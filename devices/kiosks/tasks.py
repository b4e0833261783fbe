from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.clock.deadlines import recent
from core.jobs.queue import every
from devices.kiosks import attempts
from devices.kiosks.models import OpenAttempt, PairingCode


@every(timedelta(seconds=30), _("Closing expired kiosk attempts"))
def close_expired() -> None:
    now = timezone.now()
    attempts.close(OpenAttempt.objects.exclude(expires_at__range=(now, recent(OpenAttempt.LIFETIME)[1])))
    PairingCode.objects.filter(created_at__lte=now - PairingCode.lifetime).delete()
