"""The recognition page and the history."""

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from rest_framework import generics

from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.web.limits import takes_image
from core.web.paging import paginate
from core.web.uploads import uploaded_image
from enrollment.people.filters import visible_people, visible_rows
from recognition import corrections
from recognition.history import Origin
from recognition.identification import identify
from recognition.models import Recognition
from recognition.pages.forms import HistoryFilter
from recognition.videos.uploads import visible_videos

SEARCH_RESULTS = 10
RECENT_VIDEOS = 10


@takes_image
@needs(Can.RECOGNISE)
def recognise(request: AccountRequest) -> HttpResponse:
    if request.method == "POST":
        stream, browser = request.POST.get("stream", ""), request.session.session_key or ""
        origin = Origin(Recognition.Source.PAGE, request.user.username, stream, browser)
        # Browsers cannot show every format that the decoder reads, so a photo is sent back as a JPEG.
        return JsonResponse(
            identify(uploaded_image(request), origin, request.user, preview=not origin.stream)
        )
    context = {
        "anyone": visible_people(request).recognisable().exists(),
        "videos": visible_videos(request.user).order_by("-pk")[:RECENT_VIDEOS],
    }
    return render(request, "recognition/recognise.html", context)


@needs(Can.SEE_HISTORY)
def history(request: HttpRequest) -> HttpResponse:
    filters = HistoryFilter(request.GET, Recognition.objects.order_by("-at"), request=request)
    page = paginate(request, for_display(filters.qs))
    return render(request, "recognition/history.html", {"form": filters.form, "page": page})


@needs(Can.RECOGNISE)
def history_entry(request: AccountRequest, pk: int) -> HttpResponse:
    entry = get_object_or_404(for_display(entries_for(request)), pk=pk)
    if request.method == "POST":
        wrong = "wrong" in request.POST
        Recognition.objects.filter(pk=pk).update(marked_wrong=wrong)
        detail = f"entry {pk} is {'wrong' if wrong else 'right'}"
        audit.record(request.user, audit.Action.MARKED_RESULT, entry.person_id, detail)
        return redirect("history-entry", pk)
    people = visible_people(request).active()
    text = request.GET.get("q", "").strip()
    offered = people.search(text)[:SEARCH_RESULTS] if text else people.filter(pk=entry.nearest_id or 0)
    return render(request, "recognition/entry.html", {"entry": entry, "offered": offered, "q": text})


@needs(Can.RECOGNISE)
@require_POST
def add_missed_face(request: AccountRequest, pk: int) -> HttpResponse:
    entry = get_object_or_404(entries_for(request), pk=pk, person=None, crop__isnull=False)
    person = generics.get_object_or_404(visible_people(request).active(), pk=request.POST.get("person"))
    if corrections.add_missed_face(entry, person, request.user):
        return redirect(person)
    messages.error(
        request, _("This face is too unclear, or too unlike theirs, to add. Send them a new enrollment link.")
    )
    return redirect("history-entry", pk)


@needs(Can.SEE_FACES)
def history_image(request: HttpRequest, pk: int) -> HttpResponse:
    return HttpResponse(
        get_object_or_404(entries_for(request), pk=pk, crop__isnull=False).crop, content_type="image/jpeg"
    )


def entries_for(request: HttpRequest) -> QuerySet[Recognition]:
    return visible_rows(request, Recognition.objects.all())


def for_display(entries: QuerySet[Recognition]) -> QuerySet[Recognition]:
    return (
        entries.defer("crop").prefetch_related("person", "nearest").annotate(has_crop=Q(crop__isnull=False))
    )
