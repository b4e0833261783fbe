"""The page that lists, adds, renames and deletes places."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from attendance import places
from attendance.models import Place
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.web.forms import showing_refusals


class PlaceForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)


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
