import time
from datetime import timedelta

from django.utils.translation import gettext_lazy as _

from core.jobs.queue import every
from devices import health

# After the site itself was off, every device looks silent until it has had time to report.
GRACE_SECONDS = 60
_started = time.monotonic()


@every(timedelta(seconds=15), _("Watching kiosks and cameras"))
def watch_devices() -> None:
    if time.monotonic() - _started > GRACE_SECONDS:
        health.report_changes()
