"""The pages on which door cameras are looked after."""

import re
import secrets

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.once.submissions import repeatable
from core.web.errors import Refusal
from devices.cameras.forms import AreaForm, CameraForm
from devices.cameras.models import Camera
from enrollment.people.filters import visible_people


@needs(Can.WATCH_SITE)
def cameras(request: AccountRequest) -> HttpResponse:
    if request.method == "POST" and not request.user.can[Can.MANAGE_DEVICES]:
        raise PermissionDenied
    form = CameraForm(request.POST or None)
    if not form.is_valid():
        listed = Camera.objects.select_related("device__place")
        return render(request, "cameras/list.html", {"cameras": listed, "form": form})
    camera = form.save()
    _audit(request, "added", camera)
    return redirect(camera)


@needs(Can.MANAGE_DEVICES)
def one_camera(request: AccountRequest, pk: int) -> HttpResponse:
    camera = get_object_or_404(Camera, pk=pk)
    if "delete" in request.POST:
        _audit(request, "deleted", camera)
        camera.delete()
        messages.success(request, _("The camera is deleted. Its history and check-ins stay."))
        return redirect("cameras")
    marking = "area" in request.POST
    area_form = AreaForm(
        request.POST if marking else None, initial=dict(zip(AreaForm.base_fields, camera.area, strict=True))
    )
    form = CameraForm(None if marking else request.POST or None, instance=Camera.objects.get(pk=pk))
    if area_form.is_valid():
        Camera.objects.filter(pk=pk).update(area=area_form.area)
    elif form.is_valid():
        form.save()
    else:
        context = {"camera": camera, "form": form, "area_form": area_form, "page_key": secrets.token_hex(32)}
        return render(request, "cameras/camera.html", context)
    _audit(request, "changed", camera)
    messages.success(request, _("Saved."))
    return redirect(camera)


@repeatable
@needs(Can.MANAGE_DEVICES)
@require_POST
def picture(request: AccountRequest, pk: int) -> HttpResponse:
    from devices.cameras import previews  # its cryptography costs time and memory

    camera, key = get_object_or_404(Camera, pk=pk), request.POST.get("key", "")
    if not re.fullmatch("[0-9a-f]{64}", key):
        raise Refusal("bad_key", _("Reload the page."))
    if not camera.is_up or not (preview := previews.ask(camera, bytes.fromhex(key))):
        return JsonResponse({"picture": None, "faces": []})
    names = visible_people(request).names({face["person"] for face in preview["faces"]} - {None})
    faces = [{"box": face["box"], "name": names.get(face["person"])} for face in preview["faces"]]
    return JsonResponse(preview | {"faces": faces})


def _audit(request: AccountRequest, verb: str, camera: Camera) -> None:
    audit.record(request.user, audit.Action.CHANGED_CAMERA, detail=f"{verb} {camera}")
