"""The import page: choose, preview, watch, read the report."""

import json
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.web.errors import Refusal
from core.web.forms import id_in
from core.web.limits import body_limit, image_slot, takes_image
from core.web.paging import paginate
from core.web.uploads import uploaded_image
from enrollment.importing import reports, staging, tasks
from enrollment.importing.forms import ColumnsForm, ConsentForm, FileForm
from enrollment.importing.models import Import, RosterFile
from enrollment.importing.reasons import UnreadableError
from enrollment.importing.rosters import MAX_ROSTER_BYTES, Choice
from enrollment.importing.rows import MAX_ROWS
from vision.images import MAX_BYTES
from vision.video import SHORT_SECONDS

MAX_UPLOAD_BYTES = 256 * 2**20
MAX_ZIPPED_PHOTO_BYTES = 32 * 2**20  # storing one takes three copies, while the whole zip is in memory
MAX_LISTING_BYTES = 16 * 2**20
LINES_PER_PAGE = 200
STATED_LIMITS = {
    "roster": MAX_ROSTER_BYTES // 2**20,
    "rows": MAX_ROWS,
    "zip": MAX_UPLOAD_BYTES // 2**20,
    "files": staging.MAX_FILES,
    "photo": MAX_BYTES // 2**20,
    "seconds": SHORT_SECONDS,
}


@body_limit(MAX_UPLOAD_BYTES)
@needs(Can.RUN_WHOLE_SITE)
def choose(request: HttpRequest) -> HttpResponse:
    form = FileForm(request.POST, request.FILES) if request.method == "POST" else FileForm()
    if form.is_valid():
        file = form.cleaned_data["file"]
        try:
            if not staging.is_zip(file.name):
                return redirect(staging.stage_roster(staging.roster_bytes(file.name, file), Choice()).batch)
            listed, reader = staging.list_zip(file.name, file, MAX_ZIPPED_PHOTO_BYTES)
        except UnreadableError as error:
            form.add_error("file", error.detail)
        else:
            with staging.dropped_on_failure(listed.batch):
                staging.store(listed.batch, listed.read(reader))
                tasks.finish_receiving(listed.batch)
            return redirect(listed.batch)
    context = {
        "form": form,
        "max_bytes": MAX_UPLOAD_BYTES,
        "open": Import.objects.order_by("id"),
        "limits": STATED_LIMITS,
    }
    return render(request, "importing/choose.html", context)


@body_limit(MAX_LISTING_BYTES)
@needs(Can.RUN_WHOLE_SITE)
@require_POST
def list_folder(request: HttpRequest) -> HttpResponse:
    """A browser names a folder's files, and is told where to send those that are wanted."""
    try:
        files = [(str(path), int(size)) for path, size in json.load(request.FILES["listing"])]  # type: ignore[arg-type]
    except (KeyError, TypeError, ValueError, OverflowError, RecursionError) as error:
        raise Refusal("bad_request", gettext("The list of files is malformed.")) from error
    listed = staging.list_files(files)
    wanted = [
        {"index": index, "url": reverse("import-photo", args=[listed.batch.pk, photo])}
        for photo, index in listed.awaited.items()
    ]
    return JsonResponse({"url": listed.batch.get_absolute_url(), "wanted": wanted})


@takes_image
@needs(Can.RUN_WHOLE_SITE)
@require_POST
def receive_photo(request: HttpRequest, pk: int, photo: int) -> HttpResponse:
    batch = get_object_or_404(Import, pk=pk, state=Import.State.RECEIVING)
    received = staging.Received.of(photo, uploaded_image(request))
    with image_slot():
        received = received.check()
    staging.store(batch, [received])
    return HttpResponse(status=204)


@needs(Can.RUN_WHOLE_SITE)
def one_import(request: AccountRequest, pk: int) -> HttpResponse:
    if not (batch := Import.objects.filter(pk=pk).first()):
        return redirect("import")
    form = ConsentForm(request.POST if "confirm" in request.POST else None)
    if "close" in request.POST:
        batch.discard()
        return redirect("people" if batch.state == Import.State.DONE else "import")
    if "received" in request.POST:
        tasks.finish_receiving(batch)
        return HttpResponse(status=204)
    if wanted := request.POST.get("add"):
        _allow_adding(batch, wanted)
        return redirect(request.get_full_path())
    roster = RosterFile.objects.filter(batch=batch).first()
    columns = roster and ColumnsForm(request.POST if "column-0" in request.POST else None, roster)
    if "column-0" in request.POST and not roster and batch.state == Import.State.PREVIEW:
        messages.error(
            request, gettext("The columns can no longer be changed. Check this preview, or cancel.")
        )
        return redirect(batch)
    if columns and columns.is_valid() and ("confirm" not in request.POST or columns.has_changed()):
        return _read_again(request, columns)
    if form.is_valid() and not (roster and roster.doubt):
        tasks.confirm(batch, form.cleaned_data["consent"], request.user)
        return redirect(batch)
    context: dict[str, Any] = {"batch": batch, "form": form, "roster": roster, "columns": columns}
    if batch.state in (Import.State.PREVIEW, Import.State.DONE):
        report = reports.preview(batch) if batch.state == Import.State.PREVIEW else reports.outcome(batch)
        kinds = {
            "held": report.held,
            "skipped": report.skipped,
            "remark": report.remarks,
            "changed": report.changed,
            "added": report.added,
        }
        lines = [(kind, line) for kind, found in kinds.items() for line in found]
        context |= {"totals": report.totals, "unlisted": report.unlisted}
        context["page"] = paginate(request, lines, LINES_PER_PAGE)
    else:
        context["done"], context["total"] = reports.progress(batch)
    return render(request, "importing/import.html", context)


def _read_again(request: HttpRequest, columns: ColumnsForm) -> HttpResponse:
    """Reads the roster into a new import, so that a page with the old preview cannot confirm it."""
    old = columns.roster.batch
    try:
        new = staging.stage_roster(bytes(columns.roster.file), columns.choice()).batch
    except UnreadableError as error:
        messages.error(request, error.detail)
        return redirect(old)
    old.discard()
    if "confirm" in request.POST:
        messages.warning(request, gettext("You changed the columns. Check the new preview, then import."))
    return redirect(new)


def _allow_adding(batch: Import, wanted: str) -> None:
    """`wanted` is an entry's id, or “all”."""
    entries = batch.entries.filter(batch__state=Import.State.PREVIEW)
    if wanted == "all":
        entries.update(may_add=True)
    elif pk := id_in(wanted):
        entries.filter(pk=pk).update(may_add=True)
