"""Whether the site is doing its work, for monitors and for operators."""

import logging
from datetime import timedelta
from typing import Any, cast

from django.conf import settings
from django.core.cache import cache
from django.db import Error, transaction
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from core.accounts.access import public
from core.clock.deadlines import shared_now
from core.jobs.queue import unfinished_jobs
from core.models import Job, Site
from core.serving.models import HealthProbe
from core.signals import collect_health, rehearse_check_in
from core.storage.durability import without_waiting_for_disk

logger = logging.getLogger(__name__)

WORKER_SILENCE = timedelta(seconds=40)
PROBE_SECONDS = 1  # a success is cached this long, since anyone can call /healthz


@public
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """A site that can still check people in answers 200, even while it is degraded."""
    try:
        # The minute is in the key, or setting the clock back an hour would keep the cached answer for an
        # hour.
        cache.get_or_set(f"database-works-{timezone.now():%j%H%M}", _probe_database, PROBE_SECONDS)
        # Counted first: if it is 0, the rest of the report already shows the results of all jobs.
        pending = unfinished_jobs().count()
        site = Site.load()
        parts = {"database": "ok", "broker": _word(broker_is_up()), "worker": _word(worker_is_up(site))}
        report: dict[str, Any] = {
            "status": "degraded" if "down" in parts.values() else "ok",
            "method": site.method,
            "pending_jobs": pending,
            "failed_jobs": Job.objects.filter(failed=True).count(),
            **parts,
        }
        for _, more in collect_health.send(None):
            report.update(cast(dict[str, Any], more))
    except Error as error:
        logger.error("The database cannot be used: %s", error)
        return JsonResponse({"status": "down", "database": "down"}, status=503, headers={"Retry-After": "2"})
    return JsonResponse(report)


def _probe_database() -> bool:
    """A full disk shows only at a commit, and a damaged table only when it is used."""
    with without_waiting_for_disk(), transaction.atomic():
        HealthProbe.objects.bulk_create(
            [HealthProbe(pk=1)], update_conflicts=True, unique_fields=["id"], update_fields=["at"]
        )
        with transaction.atomic():
            rehearse_check_in.send(None)
            transaction.set_rollback(True)
    return True


def worker_is_up(site: Site) -> bool:
    """Whether a worker was seen lately, or is renewing the lease of a long job."""
    now = shared_now()
    if site.worker_seen_at and abs(now - site.worker_seen_at) < WORKER_SILENCE:
        return True
    return Job.objects.filter(running=True, due_at__gt=now, scheduled_at__lt=now + WORKER_SILENCE).exists()


def broker_is_up() -> bool:
    if not settings.REDIS_URL:
        return True
    import redis  # importing it takes 0.05 s and 10 MB, and most sites have no Redis

    try:
        with redis.Redis.from_url(
            settings.REDIS_URL, socket_timeout=1, socket_connect_timeout=1, retry=None
        ) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False


def _word(up: bool) -> str:
    return "ok" if up else "down"
