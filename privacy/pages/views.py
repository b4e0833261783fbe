"""Withdrawing, exporting and erasing one person."""

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core.accounts import audit
from core.accounts.access import AccountRequest, needs, public
from core.accounts.permissions import Can
from core.web.errors import LinkSpent
from core.web.languages import for_enrolled
from core.web.links import absolute_url, qr_code
from enrollment import erasure
from enrollment.models import WithdrawalLink
from enrollment.people import changes
from enrollment.people.filters import visible_people
from privacy import export


@for_enrolled
@public
def withdraw_by_link(request: HttpRequest, token: str) -> HttpResponse:
    if not (link := WithdrawalLink.find(token)):
        raise LinkSpent
    person, done = link.person, request.method == "POST"
    if done:
        erasure.withdraw(person, "their own link")
    consent = person.consents.order_by("given_at").last()
    return render(request, "privacy/withdraw.html", {"person": person, "consent": consent, "done": done})


@needs(Can.CHANGE_PEOPLE)
@require_POST
def withdrawal_link(request: AccountRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(visible_people(request), pk=pk)
    person.withdrawal_links.all().delete()
    audit.record(request.user, audit.Action.CHANGED_PERSON, pk, "made a withdrawal link")
    url = absolute_url(request, changes.withdrawal_path(person))
    return render(request, "privacy/withdrawal_link.html", {"person": person, "url": url, "qr": qr_code(url)})


@needs(Can.CHANGE_PEOPLE)
@require_POST
def withdraw_for_person(request: AccountRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(visible_people(request), pk=pk)
    erasure.withdraw(person, request.user)
    messages.success(request, _("Their face is removed. Their attendance and PIN stay."))
    return redirect(person)


@needs(Can.CHANGE_PEOPLE)
def export_person(request: AccountRequest, pk: int) -> FileResponse:
    person = get_object_or_404(visible_people(request), pk=pk)
    audit.record(request.user, audit.Action.EXPORTED, pk, "everything about the person")
    return FileResponse(export.zip_of(person), as_attachment=True, filename=f"person-{pk}.zip")


@needs(Can.ERASE_PEOPLE)
def erase_person(request: AccountRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(visible_people(request), pk=pk)
    if request.method != "POST":
        return render(request, "privacy/erase.html", {"person": person})
    erasure.erase(person, request.user)
    messages.success(request, _("The person is erased."))
    return redirect("people")
