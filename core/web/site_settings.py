"""The page for the site's name, time zone and logo."""

import io
from typing import Any

import cv2
from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _
from PIL import Image

from core.accounts import audit
from core.accounts.access import AccountRequest, needs, public
from core.accounts.permissions import Can
from core.models import Site
from core.web.forms import TimeZoneField
from core.web.limits import image_slot, takes_image
from core.web.problems import explain
from core.web.templatetags.limits import image_limit
from vision.images import decode
from vision.problems import UnusableImageError

LOGO_SIZE = (480, 160)


class SiteForm(forms.Form):
    name = forms.CharField(
        label=_("Site name"), max_length=80, help_text=_("Shown on the kiosk and on every page.")
    )
    time_zone = TimeZoneField()
    logo = forms.FileField(
        label=_("Logo"),
        required=False,
        widget=forms.FileInput({"accept": "image/*"}),
        help_text=lazy(image_limit, str)(),
    )
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False)

    def __init__(self, site: Site, data: Any, files: Any) -> None:
        super().__init__(data, files, initial={"name": site.name, "time_zone": site.zone.key})
        if not site.logo:
            del self.fields["remove_logo"]
        if settings.FIXED_TIME_ZONE:
            self.fields["time_zone"].disabled = True
            self.fields["time_zone"].help_text = _("Set by FACESITE_TIME_ZONE.")

    def clean_logo(self) -> bytes | None:
        if not self.cleaned_data["logo"]:
            return None
        try:
            with image_slot():
                return _logo_png(self.cleaned_data["logo"].read())
        except UnusableImageError as error:
            raise forms.ValidationError(explain(error.problem)) from error


def _logo_png(file: bytes) -> bytes:
    pixels = cv2.cvtColor(decode(file, transparent=True).within(max(LOGO_SIZE)), cv2.COLOR_BGRA2RGBA)
    logo = Image.frombytes("RGBa", pixels.shape[1::-1], pixels.tobytes()).convert("RGBA")
    logo.thumbnail(LOGO_SIZE)
    logo.save(png := io.BytesIO(), "PNG")
    return png.getvalue()


@public
def logo(request: HttpRequest) -> HttpResponse:
    if not (png := Site.load().logo):
        raise Http404
    return HttpResponse(png, content_type="image/png")


@takes_image
@needs(Can.MANAGE_SETTINGS)
def site_settings(request: AccountRequest) -> HttpResponse:
    form = SiteForm(Site.load(), request.POST or None, request.FILES or None)
    if form.is_valid():
        changes = {field: form.cleaned_data[field] for field in ("name", "time_zone")}
        if form.cleaned_data["logo"] or form.cleaned_data.get("remove_logo"):
            changes["logo"] = form.cleaned_data["logo"] or b""
        Site.change(**changes)
        audit.record(request.user, audit.Action.CHANGED_SETTINGS, detail="site")
        messages.success(request, _("Saved."))
        return redirect("settings")
    return render(request, "settings/site.html", {"form": form})
