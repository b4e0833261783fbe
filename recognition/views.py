"""The recognition page, the history, and the choice of method."""

from base64 import b64encode

from django.contrib import messages
from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from enrollment import captures
from enrollment.models import Capture, Person
from facesite.access import AccountRequest, for_administrators, for_operators, for_viewers
from facesite.accounts import audit
from facesite.jobs import Priority
from facesite.limits import image_slot, takes_image
from facesite.methods import DESCRIPTIONS, get_method, has_model_files
from facesite.models import Site
from facesite.paging import paginate
from facesite.uploads import uploaded_image
from recognition.forms import HistoryFilter, MethodForm, PersonChoice
from recognition.history import Origin
from recognition.identification import identify
from recognition.models import GalleryState, Recognition
from recognition.tasks import switch_method
from vision.crops import storable
from vision.images import decode
from vision.model_files import ModelFilesError

SEARCH_RESULTS = 10


@takes_image
@for_operators
def recognise(request: AccountRequest) -> HttpResponse:
    if request.method == "POST":
        origin = Origin(Recognition.Source.PAGE, request.user.username, request.POST.get("stream", ""))
        file = uploaded_image(request)
        reply = identify(file, origin)
        if not origin.stream:  # browsers cannot show every format that the decoder reads
            with image_slot():
                reply["preview"] = f"data:image/jpeg;base64,{b64encode(storable(decode(file))).decode()}"
        return JsonResponse(reply)
    anyone = Person.objects.exclude(enrolled_at=None).exists()
    return render(request, "recognition/recognise.html", {"anyone": anyone})


@for_viewers
def history(request: HttpRequest) -> HttpResponse:
    form = HistoryFilter(request.GET)
    page = paginate(request, _for_display(form.rows()))
    return render(request, "recognition/history.html", {"form": form, "page": page})


@for_operators
def history_entry(request: AccountRequest, pk: int) -> HttpResponse:
    entry = get_object_or_404(_for_display(Recognition.objects.all()), pk=pk)
    if request.method == "POST":
        wrong = "wrong" in request.POST
        Recognition.objects.filter(pk=pk).update(marked_wrong=wrong)
        detail = f"entry {pk} is {'wrong' if wrong else 'right'}"
        audit.record(request.user, audit.Action.MARKED_RESULT, entry.person_id, detail)
        return redirect("history-entry", pk)
    people = Person.objects.active()
    text = request.GET.get("q", "").strip()
    offered = people.search(text)[:SEARCH_RESULTS] if text else people.filter(pk=entry.nearest_id or 0)
    return render(request, "recognition/entry.html", {"entry": entry, "offered": offered, "q": text})


@for_operators
@require_POST
def add_missed_face(request: AccountRequest, pk: int) -> HttpResponse:
    """It becomes a capture like any other, so a face that is not theirs is still rejected."""
    entry = get_object_or_404(Recognition, pk=pk, person=None, crop__isnull=False)
    form = PersonChoice(request.POST)
    if not form.is_valid():
        raise Http404
    person = form.cleaned_data["person"]
    captures.submit(person, [captures.Upload(bytes(entry.crop or b""))], priority=Priority.CAMERA)
    # The copy here would otherwise outlive that person's erasure.
    Recognition.objects.filter(pk=pk).update(marked_wrong=True, crop=None)
    audit.record(request.user, audit.Action.CHANGED_CAPTURES, person.pk, f"added the face of entry {pk}")
    return redirect(person)


@for_operators
def history_image(request: HttpRequest, pk: int) -> HttpResponse:
    return HttpResponse(
        get_object_or_404(Recognition, pk=pk, crop__isnull=False).crop, content_type="image/jpeg"
    )


@for_administrators
def method_settings(request: AccountRequest) -> HttpResponse:
    form = MethodForm(request.POST or None)
    if form.is_valid():
        name = form.cleaned_data["method"]
        try:
            get_method(name)
        except ModelFilesError as error:
            messages.error(request, _("The model files could not be installed. %s") % error)
        else:
            switch_method(name)
            audit.record(request.user, audit.Action.CHANGED_SETTINGS, detail=f"method {name}")
        return redirect("method-settings")
    state, chosen = GalleryState.load(), Site.load().method
    context = {"state": state, "chosen": chosen, "methods": DESCRIPTIONS, "has_models": has_model_files()}
    if state.method not in ("", chosen):
        accepted = Capture.objects.filter(status=Capture.Status.ACCEPTED)
        context["switch"] = {
            "done": accepted.filter(features__method=chosen).count(),
            "total": accepted.count(),
        }
    return render(request, "settings/method.html", context)


def _for_display(entries: QuerySet[Recognition]) -> QuerySet[Recognition]:
    has_crop = ExpressionWrapper(Q(crop__isnull=False), BooleanField())
    return entries.defer("crop").prefetch_related("person", "nearest").annotate(has_crop=has_crop)
