"""Sending people their links, and what became of each message."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Case, When
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.web import languages
from core.web.forms import id_in
from core.web.links import absolute_url
from core.web.paging import paginate
from enrollment.people.filters import PeopleFilter, visible_rows
from enrollment.people.models import PersonQuerySet
from integrations.mail import audience, outbox
from integrations.mail.models import Mail, MailQuerySet, MailSettings

LINKS = (Mail.Kind.ENROLLMENT, Mail.Kind.HOURS)


class SendForm(forms.Form):
    language = forms.ChoiceField(label=_("Language of the message"), choices=languages.choices)
    replace = forms.BooleanField(
        label=_("Also to those who have a link, which then stops working"), required=False
    )


def visible_mail(request: AccountRequest) -> MailQuerySet:
    rows = Mail.objects.all() if request.user.can[Can.MANAGE_SETTINGS] else Mail.objects.filter(account=None)
    return visible_rows(request, rows)


@needs(Can.CHANGE_PEOPLE)
def mail(request: AccountRequest) -> HttpResponse:
    filters = PeopleFilter(request.GET, request=request)
    people = filters.qs if filters.is_valid() else filters.qs.none()
    offers = [_offer(request, people, kind) for kind in LINKS]
    for offer in offers:
        if (form := offer["form"]).is_valid():
            _send(request, people, offer["kind"], **form.cleaned_data)
            return redirect(request.get_full_path())
    log = visible_mail(request)
    failed_first = Case(When(state=Mail.State.FAILED, then=0), default=1)
    context = {
        "is_on": MailSettings.is_on(),
        "form": filters.form,
        "person": filters.is_valid() and filters.asked["person"],
        # The page then asks first: someone may have picked a group without pressing Show.
        "to_everyone": filters.is_valid() and not any(filters.asked.values()),
        "offers": offers,
        "address": absolute_url(request, "/"),
        "page": paginate(request, log.select_related("person", "account").order_by(failed_first, "-pk")),
        "failed": log.failed().count(),
        "waiting": log.waiting().exists(),
    }
    return render(request, "mail/send.html", context)


@needs(Can.CHANGE_PEOPLE)
@require_POST
def failed_mail(request: AccountRequest) -> HttpResponse:
    failed = visible_mail(request).failed()
    if one := id_in(request.POST.get("retry", "")):
        failed = failed.filter(pk=one)
    if "dismiss" in request.POST:
        detail = f"gave up on {failed.delete()[0]} messages"
    else:
        detail = f"tried {outbox.retry(failed)} messages again"
    audit.record(request.user, audit.Action.SENT_MAIL, detail=detail)
    return redirect("mail")


def _offer(request: AccountRequest, people: PersonQuerySet, kind: Mail.Kind) -> dict[str, Any]:
    eligible = audience.eligible(people, kind)
    reachable = eligible.exclude(email="")
    data = request.POST if request.POST.get("kind") == kind else None
    form = SendForm(data, auto_id=f"{kind}-%s", initial={"language": get_language()})
    new = audience.without_link(reachable, kind).count()
    counts = {"new": new, "linked": reachable.count() - new, "no_address": eligible.filter(email="").count()}
    return {"kind": kind, "form": form, **counts}


def _send(request: AccountRequest, people: PersonQuerySet, kind: str, language: str, replace: bool) -> None:
    chosen = people if replace else audience.without_link(people, kind)
    count = outbox.send_links(
        chosen, kind, language, absolute_url(request, "/").removesuffix("/"), request.user
    )
    messages.info(
        request, ngettext("%d e-mail is on its way.", "%d e-mails are on their way.", count) % count
    )
