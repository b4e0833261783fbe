"""The first administrator is made through a link that only the console shows."""

from typing import Any

from django.conf import settings
from django.contrib.auth.forms import BaseUserCreationForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from core.accounts import audit
from core.accounts.access import public
from core.accounts.logins import log_in
from core.accounts.models import Account, SetupLink
from core.accounts.permissions import Role
from core.models import Site
from core.web.errors import LinkSpent
from core.web.forms import TimeZoneField


class SetupForm(BaseUserCreationForm):
    time_zone = TimeZoneField()

    class Meta:
        model = Account
        fields = ["username"]

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        if settings.FIXED_TIME_ZONE:
            del self.fields["time_zone"]


def first_administrator_path() -> str | None:
    if Account.objects.exists():
        return None
    return reverse("setup", args=[SetupLink.issue()[1]])


@public
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not (link := SetupLink.find(token)) or Account.objects.exists():
        raise LinkSpent
    form = SetupForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/setup.html", {"form": form})
    with transaction.atomic():
        # Each start of the server prints a new link. Locking them all lets only one of them be used.
        if link not in SetupLink.objects.select_for_update().order_by("pk"):
            raise LinkSpent
        SetupLink.objects.all().delete()
        form.instance.role = Role.ADMINISTRATOR
        account = form.save()
        Site.change(time_zone=form.cleaned_data.get("time_zone", settings.FIXED_TIME_ZONE))
        audit.record(account, audit.Action.CHANGED_ACCOUNT, detail="set up the site")
    log_in(request, account)
    return redirect("home")
