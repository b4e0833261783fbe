"""The faces that will soon be removed as unused, and keeping one of them."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render

from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.web.paging import paginate
from enrollment.people.filters import visible_people, visible_rows
from privacy import expiry
from privacy.models import FaceUse


class KeepForm(forms.Form):
    def __init__(self, request: AccountRequest) -> None:
        super().__init__(request.POST)
        self.fields["keep"] = forms.ModelChoiceField(visible_rows(request, FaceUse.objects.all()))


@needs(Can.CHANGE_PEOPLE)
def expiring_faces(request: AccountRequest) -> HttpResponse:
    if (form := KeepForm(request)).is_valid():
        person_id = form.cleaned_data["keep"].pk
        expiry.keep_face(person_id)
        audit.record(request.user, audit.Action.CHANGED_PERSON, person_id, "kept an unused face")
        return redirect("expiring-faces")
    listed = expiry.expiring(visible_people(request)).select_related("person").order_by("expires_at", "pk")
    return render(request, "privacy/expiring.html", {"page": paginate(request, listed)})
