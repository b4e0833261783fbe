"""Consent, the guided turn and the upload. Nothing of a face is stored before the upload."""

from itertools import zip_longest
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.forms import Form
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from core.accounts.access import AccountRequest, needs, public
from core.accounts.permissions import Can
from core.methods import chosen_method
from core.tokens import digest
from core.web.errors import Refusal
from core.web.limits import image_slot, takes_image
from core.web.links import absolute_url, qr_code
from core.web.problems import explain
from core.web.uploads import uploaded_image
from enrollment import captures
from enrollment.captures import Upload
from enrollment.guided import receipts
from enrollment.guided.forms import GuidanceForm, PosesForm, seal
from enrollment.guided.visits import Visit
from enrollment.guided.words import instruction, pose_name
from enrollment.models import PENDING_STATES, Batch, ConsentSettings, Invitation, State
from enrollment.people import changes
from enrollment.people.models import Person
from vision.faces import POSES
from vision.images import MAX_BYTES, decode
from vision.problems import UnusableImageError
from vision.sweep import guide
from vision.video import HEAD_BYTES, SHORT_SECONDS, is_video

MAX_PHOTOS = 20


@needs(Can.CHANGE_PEOPLE)
@require_POST
def invite(request: AccountRequest, pk: int) -> HttpResponse:
    person = Visit.at_desk(request, pk).person
    link = absolute_url(request, changes.invite(person, request.user))
    expires = timezone.now() + Invitation.lifetime
    return render(
        request,
        "guided/invitation.html",
        {"person": person, "link": link, "qr": qr_code(link), "expires": expires},
    )


@public
def open_link(request: HttpRequest, token: str) -> HttpResponse:
    """A spent link still leads the browser that used it to its result."""
    if not Invitation.find(token) and (receipt := receipts.latest(request, token)):
        result = reverse("enroll-result-by-link", args=[token, receipt])
        return render(request, "guided/spent.html", {"result": result}, status=404)
    return page(request, Visit.by_link(token))


@require_safe
def page(request: HttpRequest, visit: Visit) -> HttpResponse:
    wording = str(ConsentSettings.load())
    live = list(visit.person.captures.filter(state=State.LIVE).values_list("pose", flat=True))
    context = {
        "visit": visit,
        "existing": len(live),
        "kept": set(live) if "fill" in request.GET and set(live) != set(POSES) else set(),
        "urls": {name: visit.url(f"enroll-{name}") for name in ("consent", "guidance", "captures")},
        "seconds": SHORT_SECONDS,
        "wording": wording,
        "limits": {"photos": MAX_PHOTOS, "megabytes": MAX_BYTES // 2**20},
        "wording_digest": digest(wording),
        "poses": [(pose, pose_name(pose)) for pose in POSES],
    }
    return render(request, "guided/enroll.html", context)


@require_POST
def consent(request: HttpRequest, visit: Visit) -> HttpResponse:
    wording = str(ConsentSettings.load())
    if request.POST.get("wording") != digest(wording):
        raise Refusal(
            "wording_changed", _("The wording has changed. Reload the page and read it again."), 409
        )
    with transaction.atomic():
        given = _lock(request, visit).consents.filter(withdrawn_at=None, route=visit.route, wording=wording)
        if not given.exists():
            changes.record_consent(visit.person, visit.route, wording, str(get_language()))
    return HttpResponse(status=204)


@require_POST
def guidance(request: HttpRequest, visit: Visit) -> HttpResponse:
    """One frame and the sweep so far give the next instruction, and the frames for the browser to keep."""
    if not visit.person.has_consented():
        raise Refusal("no_consent", _("Reload the page and give your consent first."), 409)
    fields, image, detector = (
        _cleaned(GuidanceForm(request.POST)),
        uploaded_image(request),
        chosen_method().detector,
    )
    with image_slot():
        step = guide(detector, fields["sweep"], decode(image), fields["frame"])
    return JsonResponse(
        {
            "sweep": seal(step.sweep),
            "keep": [reading.frame for reading in step.sweep.readings],
            "poses": {pose: reading.frame for pose, reading in step.poses.items()},
            "yaw": step.yaw,
            "towards": step.towards,
            "hint": step.hint,
            "instruction": instruction(step.hint, step.towards),
        }
    )


@takes_image
@require_POST
def submit(request: HttpRequest, visit: Visit) -> HttpResponse:
    """Store the guided capture's frames, or uploaded photos and a video. If one file is bad, none is stored.

    A guided capture replaces the person's earlier captures, unless it only fills in missing poses.
    """
    fields = _cleaned(PosesForm(request.POST))
    files, poses = request.FILES.getlist("image"), fields["pose"]
    if not 1 <= len(files) <= MAX_PHOTOS or len(poses) not in (0, len(files)):
        raise Refusal("image_required", _("Choose between 1 and %d photos.") % MAX_PHOTOS)
    if sum(map(_is_video, files)) > 1:
        raise Refusal("one_video", _("Choose one video at most."))
    uploads = [upload for file, pose in zip_longest(files, poses) for upload in _uploads(file, pose)]
    with transaction.atomic():
        person = _lock(request, visit)
        if person.captures.filter(state__in=PENDING_STATES, batch__receipt__isnull=False).exists():
            raise Refusal("still_checking", _("The last photos are still being checked. Wait a moment."), 409)
        link, receipt = receipts.issue(request, person, visit.token)
        source = Batch.Source.CAMERA if poses else Batch.Source.UPLOAD
        captures.submit(person, uploads, source, replace=bool(poses) and not fields["fill"], receipt=link)
    return JsonResponse({"url": visit.url("enroll-result", receipt)}, status=202)


def _lock(request: HttpRequest, visit: Visit) -> Person:
    """Look again under the person's lock: they may have been erased, or the link spent, meanwhile."""
    Person.objects.locked(visit.person.pk)
    return (Visit.by_link(visit.token) if visit.token else Visit.at_desk(request, visit.person.pk)).person


def _cleaned(form: Form) -> dict[str, Any]:
    if not form.is_valid():
        raise Refusal("invalid", _("The request is not valid. Reload the page."))
    return form.cleaned_data


def _is_video(file: UploadedFile) -> bool:
    head = file.read(HEAD_BYTES)
    file.seek(0)
    return is_video(head)


def _uploads(file: UploadedFile, pose: int | None) -> list[Upload]:
    try:
        with image_slot():
            if pose is None:
                return Upload.all_in(file.read(), file.name or "")
            return [Upload.of(file.read(), pose)]
    except UnusableImageError as error:
        raise Refusal(error.problem, f"{file.name}: {explain(error.problem)}") from error
