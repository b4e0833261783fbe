"""The two pages that the kiosk's own device shows."""

from django import forms
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from core.accounts.access import public
from core.web import languages
from devices.kiosks import pairing, pins
from devices.kiosks.models import Kiosk


class PairingForm(forms.Form):
    code = forms.CharField(
        label=_("Pairing code"),
        max_length=100,
        widget=forms.TextInput(
            {"autocomplete": "off", "autocapitalize": "characters", "spellcheck": "false"}
        ),
    )


@languages.for_enrolled
@public
def kiosk(request: HttpRequest) -> HttpResponse:
    if not (this := Kiosk.find(request.COOKIES.get(pairing.COOKIE, ""))):
        return redirect("kiosk-pairing")
    logout(request)  # whoever walks up to this screen must not find an account open behind it
    context = {
        "kiosk": this,
        "pin_digits": pins.PIN_DIGITS,
        "catalogs": languages.for_scripts(),
        "browser_language": translation.get_language(),
    }
    if this.language in languages.spoken():
        translation.activate(this.language)
    return render(request, "kiosks/screen.html", context)


@public
def pair(request: HttpRequest) -> HttpResponse:
    form = PairingForm(request.POST or None, initial={"code": request.GET.get("code", "")})
    if form.is_valid():
        if token := pairing.redeem(form.cleaned_data["code"]):
            return pairing.become_kiosk(request, token)
        form.add_error("code", _("This code is wrong, used or expired. Check it, or make a new one."))
    return render(request, "kiosks/pair.html", {"form": form})
