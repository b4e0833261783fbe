"""The page on which operators see whether work is being done, and retry what failed."""

from celery import current_app as app
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from core.accounts.access import needs
from core.accounts.permissions import Can
from core.jobs import queue
from core.jobs.queue import pending_jobs
from core.models import Job, Site
from core.serving.health import broker_is_up, worker_is_up
from core.web.forms import id_in
from core.web.paging import paginate


@needs(Can.WATCH_SITE)
def jobs(request: HttpRequest) -> HttpResponse:
    failed = Job.objects.filter(failed=True).order_by("id")
    # These cannot be dismissed: that could leave a capture pending, or an erased face in the gallery.
    owed = set(queue.unfinished_jobs().filter(failed=True).values_list("pk", flat=True))
    if request.method == "POST":
        one = request.POST.get("job", "")
        chosen = failed.filter(pk=id_in(one) or 0) if one else failed
        if "dismiss" in request.POST:
            chosen.exclude(pk__in=owed).delete()
        else:
            queue.retry(chosen)
        return redirect("jobs")
    page = paginate(request, failed)
    for job in page.rows:
        job.title = getattr(app.tasks.get(job.task), "title", job.task)
        job.can_be_dismissed = job.pk not in owed
    state = {"pending": pending_jobs().count(), "worker": worker_is_up(Site.load())}
    if settings.REDIS_URL:
        state |= {"has_redis": True, "redis": broker_is_up()}
    return render(request, "settings/jobs.html", {"page": page, **state})
