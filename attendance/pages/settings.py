"""The settings of attendance."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from attendance.models import AttendanceSettings
from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can


class SettingsForm(forms.ModelForm):
    class Meta:
        model = AttendanceSettings
        fields = ["repeat_minutes", "longest_stay_hours", "people_check_out", "week_starts"]


@needs(Can.MANAGE_SETTINGS)
def settings(request: AccountRequest) -> HttpResponse:
    form = SettingsForm(request.POST or None, instance=AttendanceSettings.load())
    if form.is_valid():
        AttendanceSettings.change(**form.cleaned_data)
        audit.record(request.user, audit.Action.CHANGED_SETTINGS, detail="attendance")
        messages.success(request, _("Saved."))
        return redirect("attendance-settings")
    return render(request, "attendance/settings.html", {"form": form})
