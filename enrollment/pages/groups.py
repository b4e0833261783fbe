"""Groups and their members."""

from datetime import datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.local_time import PLAUSIBLE_DATES, midnight
from core.web.errors import Refusal
from core.web.forms import DateInput, Ticked
from core.web.paging import paginate
from enrollment.people import groups, memberships
from enrollment.people.filters import visible_groups, visible_groups_with_archived, visible_people
from enrollment.people.models import Group, Membership

PEOPLE_PER_PAGE = 200


class GroupForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)


class MembersForm(forms.Form):
    """What to do with the ticked people."""

    date = forms.DateField(
        label=_("From"),
        widget=DateInput,
        validators=PLAUSIBLE_DATES,
        help_text=_("Marks before this date stay as they are. With a past date, those since then change."),
    )
    target = forms.ModelChoiceField(Group.objects.none(), label=_("Move to"), required=False)

    def __init__(self, group: Group, request: AccountRequest, data: Any) -> None:
        super().__init__(data, initial={"date": timezone.localdate()})
        self.group, offered = group, visible_people(request)
        self.fields["people"] = Ticked(offered, error_messages={"required": _("Tick at least one person.")})
        target: Any = self.fields["target"]
        target.queryset, target.required = visible_groups(request).exclude(pk=group.pk), "move" in self.data

    @transaction.atomic
    def save(self, actor: object) -> None:
        ids, group = [person.pk for person in self.cleaned_data["people"]], self.group.pk
        if "move" in self.data or "leave" not in self.data:
            memberships.require_staying(ids, actor)
        if "move" in self.data:
            target = self.cleaned_data["target"].pk
            memberships.move(ids, group, target, self._moment())
            what = f"moved from group {group} to {target}"
        elif "leave" in self.data:
            memberships.leave(((pk, group) for pk in ids), self._moment())
            what = f"left group {group}"
        else:
            memberships.join(((pk, group) for pk in ids), self._moment())
            what = f"joined group {group}"
        audit.record(
            actor, audit.Action.CHANGED_GROUP, detail=f"{len(ids)} {what} on {self.cleaned_data['date']}"
        )

    def _moment(self) -> datetime:
        """Today means now, so that this morning's marks stay."""
        day = self.cleaned_data["date"]
        return (
            timezone.now() if day == timezone.localdate() else midnight(day, timezone.get_current_timezone())
        )


@needs(Can.CHANGE_PEOPLE)
def groups_page(request: AccountRequest) -> HttpResponse:
    form = GroupForm(request.POST or None)
    if _saved(request, form, Group()):
        return redirect("groups")
    sizes = dict(Membership.objects.current().values_list("group").annotate(Count("pk")))
    listed = [(group, sizes.get(group.pk, 0)) for group in visible_groups(request)]
    archived = visible_groups_with_archived(request).exclude(archived_at=None)
    context = {"form": form, "groups": listed, "archived": archived}
    return render(request, "people/groups.html", context)


@needs(Can.CHANGE_PEOPLE)
def group_page(request: AccountRequest, pk: int) -> HttpResponse:
    if "restore" in request.POST:
        groups.restore(get_object_or_404(visible_groups_with_archived(request), pk=pk), request.user)
        return redirect("group", pk)
    group, people = get_object_or_404(visible_groups(request), pk=pk), visible_people(request)
    if "delete" in request.POST:
        groups.remove(group, request.user)
        return redirect("groups")
    renaming = "name" in request.POST
    form = GroupForm(request.POST if renaming else None, initial={"name": group.name})
    members_form = MembersForm(group, request, None if renaming else request.POST or None)
    if _saved(request, form, group):
        return redirect("groups")
    if members_form.is_valid():
        members_form.save(request.user)
        count = len(members_form.cleaned_data["people"])
        messages.success(request, ngettext("Saved for %d person.", "Saved for %d people.", count) % count)
        return redirect("group", pk)
    context = {"group": group, "form": form, "members_form": members_form, "adding": "add" in request.GET}
    members = group.memberships.not_ended(timezone.now()).filter(person__in=people)
    if context["adding"]:
        others = people.active().search(request.GET.get("q", "")).exclude(pk__in=members.values("person"))
        rows: Any = others.with_groups()
    else:
        rows = members.select_related("person").order_by("person__search_text", "since")
    return render(request, "people/group.html", context | {"page": paginate(request, rows, PEOPLE_PER_PAGE)})


def _saved(request: AccountRequest, form: GroupForm, group: Group) -> bool:
    if form.is_valid():
        try:
            groups.save(group, form.cleaned_data["name"], request.user)
        except Refusal as refusal:
            form.add_error("name", refusal.detail)
    return form.is_valid()
