"""The page for the consent wording and the retention periods."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.jobs.queue import enqueue
from enrollment.models import DEFAULT_CONSENT_WORDING, ConsentSettings
from privacy.models import Retention
from privacy.tasks import enforce_retention
from recognition.models import GalleryState


class PrivacyForm(forms.ModelForm):
    wording = forms.CharField(
        label=_("What a person agrees to before the camera starts"),
        max_length=5000,
        required=False,
        widget=forms.Textarea({"rows": 7}),
        help_text=_(
            "Earlier consents keep the wording that was shown. Leave it empty for the default, which each "
            "person reads in their language. Your own wording is shown to everyone as you write it."
        ),
    )
    keep_unknown_faces = forms.BooleanField(
        label=_("Keep their faces in the history"),
        required=False,
        help_text=_(
            "An operator can then add a missed face to its person. But this stores visitors and passers-by, "
            "who have not consented. Switching it off removes those that are stored."
        ),
    )

    class Meta:
        model = Retention
        fields = ["crop_days", "history_days", "abandoned_days", "unused_face_days"]

    def clean_wording(self) -> str:
        """The default is not stored, so that it is still translated."""
        wording = self.cleaned_data["wording"].replace("\r\n", "\n")
        return "" if wording == DEFAULT_CONSENT_WORDING else wording


@needs(Can.MANAGE_SETTINGS)
def privacy_settings(request: AccountRequest) -> HttpResponse:
    initial = {
        "wording": str(ConsentSettings.load()),
        "keep_unknown_faces": GalleryState.load().keep_unknown_faces,
    }
    form = PrivacyForm(request.POST or None, instance=Retention.load(), initial=initial)
    if not form.is_valid():
        return render(request, "privacy/settings.html", {"form": form})
    # The form would count a browser's line breaks as a change.
    same_wording = form.cleaned_data["wording"] == ConsentSettings.load().wording
    changed = [name for name in form.changed_data if not (name == "wording" and same_wording)]
    with transaction.atomic():
        form.save()
        ConsentSettings.change(wording=form.cleaned_data["wording"])
        GalleryState.change(keep_unknown_faces=form.cleaned_data["keep_unknown_faces"])
        enqueue(enforce_retention)
        audit.record(request.user, audit.Action.CHANGED_SETTINGS, detail=", ".join(["privacy", *changed]))
    messages.success(request, _("Saved."))
    return redirect("privacy-settings")
