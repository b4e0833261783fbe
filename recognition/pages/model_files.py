"""The page that lists the model files, says why any is missing, and takes them as an upload."""

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from core import model_store
from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.models import Site
from core.web.limits import body_limit
from recognition.model_downloads import fetch_in_background, move_if_ready
from vision.model_files import ModelFilesError


@body_limit(2 * sum(file.size for file in model_store.MODEL_FILES))
@needs(Can.MANAGE_SETTINGS)
def model_files(request: AccountRequest) -> HttpResponse:
    if request.method == "POST":
        if uploads := request.FILES.getlist("files"):
            for upload in uploads:
                _install(request, upload)
            move_if_ready()
        else:
            fetch_in_background()
            messages.info(request, _("Trying the download again."))
        return redirect("model-files")
    files = {file: model_store.has(file) for file in model_store.MODEL_FILES}
    context = {"files": files, "missing": not all(files.values()), "failure": Site.load().download_failure}
    return render(request, "settings/model_files.html", context)


def _install(request: AccountRequest, upload: UploadedFile) -> None:
    """A file is known by its contents, because browsers rename downloads."""
    data = upload.read()
    file = next((file for file in model_store.MODEL_FILES if file.accepts(data)), None)
    if not file:
        messages.error(request, _("%s is not one of the model files, or is damaged.") % upload.name)
        return
    try:
        if not model_store.has(file):
            file.save(data, model_store.own_folder())
            Site.change(download_failure="")  # it may name this file
            audit.record(request.user, audit.Action.CHANGED_SETTINGS, detail=f"uploaded {file.name}")
    except ModelFilesError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, _("%s is installed.") % file.name)
