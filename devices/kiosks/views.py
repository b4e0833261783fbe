"""The pages on which kiosks and PINs are looked after."""

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from attendance.pages.filters import PlaceChoice
from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.web import languages
from core.web.links import absolute_url, qr_code
from devices.kiosks import pairing, pins, signs
from devices.kiosks.models import Kiosk, PairingCode
from enrollment.people.filters import visible_people
from recognition.models import GalleryState


class KioskForm(PlaceChoice, forms.ModelForm):
    no_place = gettext_lazy("Not set")
    language = forms.ChoiceField(
        label=gettext_lazy("Language"),
        choices=lambda: [("", _("That of the tablet")), *languages.choices()],
        required=False,
        help_text=gettext_lazy("Each person can switch to another on the screen, for their own visit."),
    )

    class Meta:
        model = Kiosk
        fields = ["name", "mode", "language"]

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if "name" in self.changed_data and name.casefold() in Kiosk.names(without=self.instance.pk):
            raise forms.ValidationError(_("Another kiosk has this name."))
        return name

    @transaction.atomic
    def save(self, commit: bool = True) -> Kiosk:
        asked = self.cleaned_data
        own = {name: asked[name] for name in self.Meta.fields}
        kiosk = self.instance if self.instance.pk else Kiosk.issue(**own)[0]
        Kiosk.objects.filter(pk=kiosk.pk).update(**own)  # saving the row could undo a revocation
        kiosk.update_device(asked)
        return kiosk


@needs(Can.WATCH_SITE)
def kiosks(request: AccountRequest) -> HttpResponse:
    if request.method == "POST" and not request.user.can[Can.MANAGE_DEVICES]:
        raise PermissionDenied
    form = KioskForm(request.POST or None)
    if not form.is_valid():
        no_passive_check = signs.why_no_passive_check(GalleryState.load().method)
        listed = Kiosk.objects.select_related("device__place")
        context = {"kiosks": listed, "form": form, "no_passive_check": no_passive_check}
        return render(request, "kiosks/list.html", context)
    kiosk = form.save()
    audit.record(request.user, audit.Action.CHANGED_KIOSK, detail=f"added {kiosk}")
    if "here" in request.POST:
        return pairing.become_kiosk(request, pairing.pair(kiosk, request.user))
    # The browser posts on to the page that makes and shows a code.
    return redirect("pair-kiosk", kiosk.pk, preserve_request=True)


@needs(Can.MANAGE_DEVICES)
def edit(request: AccountRequest, pk: int) -> HttpResponse:
    kiosk = get_object_or_404(Kiosk, pk=pk)
    if "delete" in request.POST:
        pairing.revoke(kiosk, request.user)
        audit.record(request.user, audit.Action.CHANGED_KIOSK, detail=f"deleted {kiosk}")
        kiosk.delete()
        messages.success(request, _("The kiosk is deleted. Its check-ins stay."))
        return redirect("kiosks")
    form = KioskForm(request.POST or None, instance=kiosk, initial={"place": kiosk.device.place_id})
    if not form.is_valid():
        return render(request, "kiosks/edit.html", {"kiosk": kiosk, "form": form})
    form.save()
    audit.record(request.user, audit.Action.CHANGED_KIOSK, detail=f"changed {kiosk}")
    messages.success(request, _("Saved."))
    return redirect("kiosks")


@needs(Can.MANAGE_DEVICES)
@require_POST
def pair(request: AccountRequest, pk: int) -> HttpResponse:
    kiosk = get_object_or_404(Kiosk, pk=pk)
    code = pairing.new_code(kiosk, request.user)
    context = {
        "kiosk": kiosk,
        "code": code,
        "minutes": PairingCode.lifetime.seconds // 60,
        "address": absolute_url(request, reverse("kiosk")),
        "qr": qr_code(absolute_url(request, f"{reverse('kiosk-pairing')}?code={code}")),
    }
    return render(request, "kiosks/code.html", context)


@needs(Can.MANAGE_DEVICES)
@require_POST
def use_here(request: AccountRequest, pk: int) -> HttpResponse:
    return pairing.become_kiosk(request, pairing.pair(get_object_or_404(Kiosk, pk=pk), request.user))


@needs(Can.MANAGE_DEVICES)
@require_POST
def revoke(request: AccountRequest, pk: int) -> HttpResponse:
    pairing.revoke(get_object_or_404(Kiosk, pk=pk), request.user)
    messages.success(request, _("Revoked. That device can no longer check anyone in."))
    return redirect("kiosks")


@needs(Can.CHANGE_PEOPLE)
@require_POST
def person_pin(request: AccountRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(visible_people(request), pk=pk)
    if "remove" in request.POST:
        pins.remove(person, request.user)
        return redirect(person)
    pin, digits = pins.reset(person, request.user)
    return render(
        request, "kiosks/new_pin.html", {"person": person, "number": str(pin.number), "pin": digits}
    )
