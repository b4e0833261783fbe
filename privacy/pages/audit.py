"""Who changed, exported or erased what. Names are looked up here, since entries hold only ids."""

import re

from django import forms
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from core.accounts.access import needs
from core.accounts.audit import Action
from core.accounts.models import AuditEntry
from core.accounts.permissions import Can
from core.web.paging import paginate
from enrollment.people.filters import visible_people
from enrollment.people.models import fold


class AuditFilter(forms.Form):
    actor = forms.CharField(label=_("Who"), required=False, widget=forms.SearchInput)
    action = forms.ChoiceField(label=_("What"), choices=[("", _("All")), *Action.choices], required=False)
    person = forms.CharField(label=_("Person"), required=False, widget=forms.SearchInput)


@needs(Can.MANAGE_ACCESS)
def audit_page(request: HttpRequest) -> HttpResponse:
    form = AuditFilter(request.GET)
    form.is_valid()
    entries = AuditEntry.objects.order_by("-id")
    if actor := form.cleaned_data.get("actor"):
        entries = entries.filter(actor__icontains=actor[:200])
    if action := form.cleaned_data.get("action"):
        entries = entries.filter(action=action)
    if person := form.cleaned_data.get("person"):
        entries = entries.filter(_about(request, person))
    page = paginate(request, entries)
    people = visible_people(request).in_bulk({entry.person_id for entry in page.rows} - {None})
    for entry in page.rows:
        entry.label, entry.person = Action(entry.action).label, people.get(entry.person_id)
    return render(request, "privacy/audit.html", {"form": form, "page": page})


def _about(request: HttpRequest, text: str) -> Q:
    """Matches entries about people with this name or reference, or about "Former person 12", or just "12"."""
    people = visible_people(request)
    about = Q(person_id__in=people.search(text).values("pk"))
    if number := re.search(r"(?<![0-9])[0-9]{1,15}(?![0-9])", text):
        former = int(number[0])
        wordings = (number[0], _("Former person %(id)s") % {"id": former})
        if fold(text) in map(fold, wordings) and not people.filter(pk=former).exists():
            about |= Q(person_id=former)
    return about
