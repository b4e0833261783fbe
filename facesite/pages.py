"""The site's own pages."""

import io
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from PIL import Image, ImageOps

from facesite.access import AccountRequest, for_administrators, for_operators, for_viewers, public
from facesite.accounts import audit
from facesite.celery import app
from facesite.forms import TimeZoneField
from facesite.health import broker_is_up, worker_is_up
from facesite.jobs import pending_jobs, queue
from facesite.limits import takes_image
from facesite.models import Job, Site
from facesite.paging import paginate
from facesite.problems import explain
from vision.images import decode
from vision.problems import UnusableImageError

LOGO_SIZE = (480, 160)


class SiteForm(forms.Form):
    name = forms.CharField(
        label=_("Site name"), max_length=80, help_text=_("Shown on the kiosk and on every page.")
    )
    time_zone = TimeZoneField()
    logo = forms.FileField(label=_("Logo"), required=False, widget=forms.FileInput({"accept": "image/*"}))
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
        data = self.cleaned_data["logo"].read()
        try:
            decode(data)
        except UnusableImageError as error:
            raise forms.ValidationError(explain(error.problem)) from error
        # Opened again because the decoder drops transparency, which a logo needs.
        logo = ImageOps.exif_transpose(Image.open(io.BytesIO(data))).convert("RGBA")
        logo.thumbnail(LOGO_SIZE)
        logo.info.clear()
        logo.save(png := io.BytesIO(), "PNG")
        return png.getvalue()


@for_viewers
def home(request: HttpRequest) -> HttpResponse:
    return redirect("today")


@public
def logo(request: HttpRequest) -> HttpResponse:
    if not (png := Site.load().logo):
        raise Http404
    return HttpResponse(png, content_type="image/png")


@takes_image
@for_administrators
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


@for_operators
def jobs(request: HttpRequest) -> HttpResponse:
    failed = Job.objects.filter(failed=True).order_by("id")
    if request.method == "POST":
        one = request.POST.get("job", "")
        chosen = failed.filter(pk=int(one[:18])) if one.isdecimal() else failed
        if "dismiss" in request.POST:
            chosen.delete()
        else:
            queue.retry(chosen)
        return redirect("jobs")
    page = paginate(request, failed)
    for job in page.rows:
        job.title = getattr(app.tasks.get(job.task), "title", job.task)
    state = {"pending": pending_jobs().count(), "worker": worker_is_up(Site.load()), "broker": broker_is_up()}
    return render(request, "settings/jobs.html", {"page": page, **state})
