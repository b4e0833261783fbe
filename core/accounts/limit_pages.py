"""Choosing the groups to which an account or a key is limited."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from core.accounts import audit
from core.accounts.access import AccountRequest
from core.accounts.limits import Caller
from core.accounts.models import Account


class GroupsChoice(forms.Form):
    """Gives a form `groups`, on a site that has any."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        field: Any = Account.groups.field.formfield(
            widget=forms.CheckboxSelectMultiple, help_text=_("Tick none for the whole site.")
        )
        field.queryset = field.queryset.filter(archived_at=None)
        if field.queryset.exists() or "groups" in self.data:
            self.fields["groups"] = field


class LimitForm(GroupsChoice):
    limited = forms.BooleanField(
        label=_("Limit to groups"),
        required=False,
        help_text=_("To lift the limit, untick this and every group."),
    )

    def __init__(self, caller: Caller, data: Any) -> None:
        super().__init__(data, initial={"limited": caller.limited, "groups": caller.groups.all()})
        if "groups" in self.fields:
            self.fields["groups"].help_text = _("The people of other groups are hidden everywhere.")


def limit_page(request: AccountRequest, caller: Caller, action: audit.Action, back: str) -> HttpResponse:
    form = LimitForm(caller, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "accounts/limit.html", {"form": form, "caller": caller, "back": back})
    groups = form.cleaned_data.get("groups", ())
    caller.limit_to(groups if groups or form.cleaned_data["limited"] else None)
    audit.record(request.user, action, detail=f"{caller} is {caller.describe_limit()}")
    messages.success(request, _("Saved."))
    return redirect(back)
