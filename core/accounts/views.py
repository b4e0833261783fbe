"""The administrator's list of accounts, and the pages on which someone sets their password."""

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import SetPasswordForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from core.accounts import changes
from core.accounts.access import AccountRequest, needs, public
from core.accounts.audit import Action
from core.accounts.limit_pages import GroupsChoice, limit_page
from core.accounts.logins import CountedPasswordChangeForm, log_in
from core.accounts.models import Account, PasswordLink
from core.accounts.permissions import Can, Role
from core.web.errors import LinkSpent, Refusal
from core.web.links import absolute_url, qr_code


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(
        label=_("Role"), choices=Role, coerce=lambda value: Role(int(value)), initial=Role.OPERATOR
    )


class InvitationForm(GroupsChoice, forms.ModelForm):
    role = RoleForm.base_fields["role"]

    class Meta:
        model = Account
        fields = ["username", "role"]

    def clean_username(self) -> str:
        return Account.normalize_username(self.cleaned_data["username"])

    def clean_groups(self) -> object:
        if self.cleaned_data["groups"] and self.cleaned_data.get("role") == Role.ADMINISTRATOR:
            raise forms.ValidationError(_("An administrator cannot be limited to groups."))
        return self.cleaned_data["groups"]


@needs(Can.MANAGE_ACCESS)
def accounts(request: AccountRequest) -> HttpResponse:
    form = InvitationForm(request.POST or None)
    with transaction.atomic():
        if form.is_valid():
            return _show_link(request, changes.add(**form.cleaned_data, actor=request.user))
    listed = Account.objects.order_by("username").prefetch_related("groups")
    return render(request, "accounts/list.html", {"form": form, "accounts": listed, "roles": Role.choices})


@needs(Can.MANAGE_ACCESS)
@require_POST
def change_account(request: AccountRequest, pk: int) -> HttpResponse:
    account = get_object_or_404(Account, pk=pk)
    if "link" in request.POST:
        return _show_link(request, account)
    try:
        if "remove" in request.POST:
            changes.remove(account, request.user)
        elif (form := RoleForm(request.POST)).is_valid():
            changes.set_role(account, form.cleaned_data["role"], request.user)
            messages.success(request, _("Saved."))
    except Refusal as refusal:
        messages.error(request, refusal.detail)
        return redirect("accounts")
    return redirect("home" if pk == request.user.pk else "accounts")


@needs(Can.MANAGE_ACCESS)
@transaction.atomic
def limit_account(request: AccountRequest, pk: int) -> HttpResponse:
    account = get_object_or_404(Account.objects.exclude(role=Role.ADMINISTRATOR).select_for_update(), pk=pk)
    return limit_page(request, account, Action.CHANGED_ACCOUNT, "accounts")


def _show_link(request: AccountRequest, account: Account) -> HttpResponse:
    url = absolute_url(request, changes.password_path(account, request.user))
    context = {"account": account, "url": url, "qr": qr_code(url), "days": PasswordLink.lifetime.days}
    return render(request, "accounts/link.html", context)


@public
def set_password(request: HttpRequest, token: str) -> HttpResponse:
    if not (link := PasswordLink.find(token)):
        raise LinkSpent
    form = SetPasswordForm(link.account, request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/set_password.html", {"form": form})
    account = form.save(commit=False)
    with transaction.atomic():
        if not link.spend():
            raise LinkSpent
        changes.save_password(account)
    log_in(request, account)
    return redirect("home")


def change_password(request: AccountRequest) -> HttpResponse:
    form = CountedPasswordChangeForm(request)
    if not form.is_valid():
        return render(request, "accounts/change_password.html", {"form": form})
    changes.save_password(form.save(commit=False))
    update_session_auth_hash(request, request.user)
    messages.success(request, _("Your password is changed, and your other devices are logged out."))
    return redirect("change-password")
