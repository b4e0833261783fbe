import tempfile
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
from core.backup.models import BackupSettings
from core.backup.tasks import back_up_nightly
from core.jobs.queue import Priority, enqueue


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
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            raise forms.ValidationError(_("The server cannot write there: %s.") % error.strerror) from error
        return str(folder)


@needs(Can.MANAGE_SETTINGS)
def backups(request: AccountRequest) -> HttpResponse:
    config = BackupSettings.load()
    form = BackupForm(request.POST or None, instance=config)
    if form.is_valid():
        BackupSettings.change(**form.cleaned_data, last_nightly_at=None, error="")
        enqueue(back_up_nightly, priority=Priority.BACKGROUND)
        audit.record(request.user, audit.Action.CHANGED_SETTINGS, detail="backups")
        messages.success(request, _("Saved."))
        return redirect("backups")
    return render(request, "settings/backups.html", {"form": form, "config": config})
