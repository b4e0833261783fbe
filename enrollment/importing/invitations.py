"""Enrollment links for everyone in a group who has not enrolled yet."""

from typing import Any

from django import forms
from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.http import HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.clock.deadlines import recent
from core.web import spreadsheets
from core.web.errors import Refusal
from core.web.links import absolute_url, qr_code
from core.web.paging import paginate
from enrollment.models import Invitation
from enrollment.people import changes
from enrollment.people.filters import visible_groups, visible_people
from enrollment.people.models import Group, Person

MAX_PRINTED = 300
MAX_DOWNLOADED = 2000


class GroupChoice(forms.Form):
    group = forms.ModelChoiceField(
        Group.objects.none(), label=_("Group"), required=False, empty_label=_("Everyone")
    )

    def __init__(self, request: AccountRequest) -> None:
        super().__init__(request.GET)
        field: Any = self.fields["group"]
        field.queryset = visible_groups(request)


@needs(Can.CHANGE_PEOPLE)
def group_invitations(request: AccountRequest) -> HttpResponseBase:
    form = GroupChoice(request)
    if not form.is_valid():
        raise Refusal("not_found", gettext("This group no longer exists."), 404)
    members = visible_people(request).active()
    if group := form.cleaned_data["group"]:
        members = members.in_group(group)
    still_valid = Q(invitations__created_at__range=recent(Invitation.lifetime))
    waiting = (
        members.to_enroll()
        .annotate(invited_at=Max("invitations__created_at", filter=still_valid))
        .order_by("search_text", "id")
    )
    without_link = waiting.filter(invited_at=None)
    if request.method == "POST":
        return _hand_out(request, waiting if "everyone" in request.POST else without_link)
    context = {
        "form": form,
        "members": members.count(),
        "waiting": waiting.count(),
        "without_link": without_link.count(),
        "page": paginate(request, waiting),
        "address": absolute_url(request, "/"),
        "days": Invitation.lifetime.days,
        "limits": {"printed": MAX_PRINTED, "downloaded": MAX_DOWNLOADED},
    }
    return render(request, "importing/invitations.html", context)


def _hand_out(request: AccountRequest, invited: QuerySet[Person]) -> HttpResponseBase:
    file_format = request.POST.get("format", "")
    downloading = file_format in ("csv", "xlsx")
    expires = timezone.localdate(timezone.now() + Invitation.lifetime)
    with transaction.atomic():
        chosen = list(invited[: MAX_DOWNLOADED if downloading else MAX_PRINTED])
        if not chosen:
            raise Refusal("nobody", gettext("Everyone here has enrolled or has a link already."), 409)
        links = [(person, absolute_url(request, changes.invite(person, request.user))) for person in chosen]
        audit.record(request.user, audit.Action.EXPORTED, detail=f"{len(links)} enrollment links")
    if downloading:
        header = [_("Name"), _("Reference"), _("Link"), _("Expires")]
        rows = [(person.name, person.reference, url, expires) for person, url in links]
        return spreadsheets.download(file_format, "enrollment-links", header, rows)
    cards = [(person, url, qr_code(url)) for person, url in links]
    return render(
        request, "importing/cards.html", {"cards": cards, "address": links[0][1], "expires": expires}
    )
