"""The page of keys, and the API's own documentation."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from core.accounts import audit
from core.accounts.access import AccountRequest, needs, public
from core.accounts.limit_pages import GroupsChoice, limit_page
from core.accounts.permissions import Can
from core.api.access import bearer_secret
from core.api.models import ApiKey, Scope
from core.web.errors import Refusal


class KeyForm(GroupsChoice):
    name = forms.CharField(label=_("Name"), max_length=100, help_text=_("What will use it, such as Payroll."))
    scopes = forms.MultipleChoiceField(
        label=_("It may"), choices=Scope.choices, widget=forms.CheckboxSelectMultiple
    )


@needs(Can.MANAGE_ACCESS)
def keys(request: AccountRequest) -> HttpResponse:
    form, secret = KeyForm(request.POST or None), None
    if form.is_valid():
        secret = ApiKey.make(actor=request.user, **form.cleaned_data)
        form = KeyForm()
    listed = ApiKey.objects.order_by("id").prefetch_related("groups")
    return render(request, "api/keys.html", {"form": form, "secret": secret, "keys": listed})


@needs(Can.MANAGE_ACCESS)
@transaction.atomic
def limit_key(request: AccountRequest, pk: int) -> HttpResponse:
    key = get_object_or_404(ApiKey.objects.select_for_update(), pk=pk)
    return limit_page(request, key, audit.Action.CHANGED_KEY, "api-keys")


@needs(Can.MANAGE_ACCESS)
@require_POST
@transaction.atomic
def revoke_key(request: AccountRequest, pk: int) -> HttpResponse:
    key = get_object_or_404(ApiKey, pk=pk)
    audit.record(request.user, audit.Action.CHANGED_KEY, detail=f"revoked {key}")
    key.delete()
    messages.success(request, _("The key no longer works."))
    return redirect("api-keys")


def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")


@public
@require_safe
def openapi(request: HttpRequest) -> HttpResponse:
    """For any account or any key."""
    if not (request.user.is_authenticated or ApiKey.find(bearer_secret(request))):
        raise Refusal("not_authenticated", gettext("Log in, or send an API key."), 401)
    from core.api.schema import document  # the generator is slow to import

    return JsonResponse(document())
