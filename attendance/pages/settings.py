"""The settings of attendance, and places."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from attendance import places
from attendance.models import AttendanceSettings, Place
from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.web.forms import showing_refusals


class SettingsForm(forms.ModelForm):
    class Meta:
        model = AttendanceSettings
        fields = ["repeat_minutes", "longest_stay_hours", "people_check_out", "week_starts"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["week_starts"].required = False

    def clean_week_starts(self) -> int:
        return self.cleaned_data["week_starts"] or self.instance.week_starts


class PlaceForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)


@needs(Can.MANAGE_SETTINGS)
def settings(request: AccountRequest) -> HttpResponse:
    form = SettingsForm(request.POST or None, instance=AttendanceSettings.load())
    if form.is_valid():
        AttendanceSettings.change(**form.cleaned_data)
        audit.record(request.user, audit.Action.CHANGED_SETTINGS, detail="attendance")
        messages.success(request, _("Saved."))
        return redirect("attendance-settings")
    return render(request, "attendance/settings.html", {"form": form})


@needs(Can.MANAGE_DEVICES)
def places_page(request: AccountRequest, pk: int | None = None) -> HttpResponse:
    place = None if pk is None else get_object_or_404(Place, pk=pk)
    form = PlaceForm(request.POST or None, initial={"name": place and place.name})
    with showing_refusals(form):
        if place and "delete" in request.POST:
            places.delete(place, request.user)
            return redirect("places")
        if form.is_valid():
            places.save(place or Place(), form.cleaned_data["name"], request.user)
            return redirect("places")
    return render(
        request, "attendance/places.html", {"form": form, "place": place, "places": Place.objects.all()}
    )
