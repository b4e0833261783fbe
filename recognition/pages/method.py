"""The page on which an administrator chooses the method."""

from contextlib import suppress

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.models import Site
from core.web.errors import Unavailable
from enrollment.models import ACCEPTED_STATES, Capture
from enrollment.people.filters import visible_people
from enrollment.people.models import Person
from recognition.gallery import live_matcher
from recognition.model_downloads import choose_method
from recognition.models import GalleryState
from vision.methods import METHODS
from vision.model_files import ModelFilesError

UNSEEN_LISTED = 50


class MethodForm(forms.Form):
    method = forms.ChoiceField(choices=[(name, name) for name in METHODS])


@needs(Can.MANAGE_SETTINGS)
def method_settings(request: AccountRequest) -> HttpResponse:
    form = MethodForm(request.POST or None)
    if form.is_valid():
        choose_method(form.cleaned_data["method"], request.user)
        return redirect("method-settings")
    state, site = GalleryState.load(), Site.load()
    chosen = site.method
    descriptions = {name: _(entry.description) for name, entry in METHODS.items()}
    context: dict[str, object] = {"state": state, "chosen": chosen, "methods": descriptions}
    context |= {"awaited": site.awaited_method, "failure": site.download_failure}
    if state.method not in ("", chosen):
        accepted = Capture.objects.filter(state__in=ACCEPTED_STATES)
        context["switch"] = {
            "done": accepted.filter(features__method=chosen).count(),
            "total": accepted.count(),
        }
    elif state.version and not state.untrainable:
        with suppress(Unavailable, ModelFilesError):  # this page is the way out of both
            unseen = _unseen()
            context["unseen_count"] = len(unseen)
            context["unseen"] = visible_people(request).filter(pk__in=unseen[:UNSEEN_LISTED])
    return render(request, "settings/method.html", context)


def _unseen() -> list[int]:
    """Enrolled people in none of whose captures the live method's detector finds the face."""
    enrolled = Person.objects.recognisable_ids()
    return sorted(enrolled.difference(live_matcher().gallery.people.tolist()))
