import shlex
from pathlib import Path

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.backup import removals
from core.backup.models import BackupSettings
from core.backup.tasks import back_up_nightly
from core.backup.writing import nightly_backups
from core.jobs.queue import Priority, enqueue
from core.storage.data_folder import try_writing


class BackupForm(forms.ModelForm):
    class Meta:
        model = BackupSettings
        fields = ["folder", "keep"]

    def clean_folder(self) -> str:
        if not self.cleaned_data["folder"]:
            return ""
        folder = Path(self.cleaned_data["folder"])
        if not folder.is_absolute():
            raise forms.ValidationError(_("Give the folder's full path."))
        if folder.resolve().is_relative_to(settings.DATA_DIR.resolve()):
            raise forms.ValidationError(_("Choose a folder outside the data folder."))
        try:
            try_writing(folder)
        except OSError as error:
            raise forms.ValidationError(_("The server cannot write there: %s.") % error.strerror) from error
        return str(folder)


@needs(Can.MANAGE_SETTINGS)
def backups(request: AccountRequest) -> HttpResponse:
    form = BackupForm(request.POST or None, instance=BackupSettings.load())
    if form.is_valid():
        BackupSettings.change(**form.cleaned_data, last_nightly_at=None, error="")
        enqueue(back_up_nightly, priority=Priority.BACKGROUND)
        audit.record(request.user, audit.Action.CHANGED_SETTINGS, detail="backups")
        messages.success(request, _("Saved."))
        return redirect("backups")
    config = BackupSettings.load()
    own, others = nightly_backups(Path(config.folder)) if config.folder else ([], [])
    context = {
        "form": form,
        "config": config,
        "own": own,
        "others": others,
        "command": shlex.join(["facesite", "restore", config.last_file or "FILE", "--replace"]),
        "record": removals.file_name(),
    }
    return render(request, "settings/backups.html", context)
