"""Whether the site is doing its work, for monitors and for operators."""

from datetime import timedelta
from typing import Any, cast

import redis
from django.conf import settings
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from core.accounts.access import public
from core.jobs.queue import unfinished_jobs
from core.models import Job, Site
from core.signals import collect_health

WORKER_SILENCE = timedelta(seconds=40)


@public
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """A site that can still check people in answers 200, even while it is degraded."""
    try:
        # Counted first, so that 0 means that the rest of the report has all the work in it.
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
    except Error:
        return JsonResponse({"status": "down", "database": "down"}, status=503, headers={"Retry-After": "2"})
    return JsonResponse(report)


def worker_is_up(site: Site) -> bool:
    """One that is deep in a long job shows life only by renewing that job's lease."""
    now = timezone.now()
    if site.worker_seen_at and now - site.worker_seen_at < WORKER_SILENCE:
        return True
    return Job.objects.filter(running=True, due_at__gt=now).exists()


def broker_is_up() -> bool:
    if not settings.REDIS_URL:
        return True
    try:
        with redis.Redis.from_url(
            settings.REDIS_URL, socket_timeout=1, socket_connect_timeout=1, retry=None
        ) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False


def _word(up: bool) -> str:
    return "ok" if up else "down"
