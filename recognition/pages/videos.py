"""Sending a video from the Recognise page, and its timeline."""

from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.web.limits import takes_video
from core.web.paging import paginate
from core.web.uploads import uploaded_video
from recognition.models import Recognition
from recognition.pages.views import entries_for, for_display
from recognition.videos import tasks, uploads

LEAST_BAR = 0.8  # percent of the timeline, so that a short visit shows


@takes_video
@needs(Can.RECOGNISE)
@require_POST
def send_video(request: AccountRequest) -> HttpResponse:
    video = tasks.submit(uploaded_video(request), Recognition.Source.PAGE, request.user)
    return JsonResponse({"url": reverse("video", args=[video.pk])})


@needs(Can.RECOGNISE)
def timeline(request: AccountRequest, pk: int) -> HttpResponse:
    video = get_object_or_404(uploads.visible_videos(request.user), pk=pk)
    if request.method == "POST":
        uploads.remove(video)
        messages.success(request, _("The video is deleted. What was found in it stays in the history."))
        return redirect("recognise")
    entries = entries_for(request).filter(video=video)
    page = paginate(request, for_display(entries).order_by("start", "pk"))
    length = max(video.duration or 0, video.position, 0.1)
    visits = [(entry, *_bar(entry, length)) for entry in page.rows]
    context = {
        "video": video,
        "length": length,
        "page": page,
        "visits": visits,
        "people": entries.exclude(person=None).values("person").distinct().count(),
        "unnamed": entries.filter(person=None).count(),
    }
    return render(request, "recognition/video.html", context)


def _bar(entry: Recognition, length: float) -> tuple[str, str]:
    """Its start and width, as SVG lengths."""
    start, end = (100 * (time or 0) / length for time in (entry.start, entry.end))
    width = max(end - start, LEAST_BAR)
    return f"{min(start, 100 - width):.2f}%", f"{width:.2f}%"
