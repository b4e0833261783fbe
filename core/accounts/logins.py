"""Logging in, and locking out after repeated misses. django-axes does the counting."""

from typing import Any

from axes.utils import reset
from django.conf import settings
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from core.accounts.models import Account
from core.tokens import digest
from core.web.errors import Refusal


def log_in(request: HttpRequest, account: Account) -> None:
    """For someone who has proved who they are with a link."""
    reset(username=_counted_as(account.username))
    login(request, account, backend="django.contrib.auth.backends.ModelBackend")


def name_in_request(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    return _counted_as((credentials or request.POST).get("username") or "")


def _counted_as(username: str) -> str:
    """Hashed, because people type their password into the wrong field."""
    return digest(Account.normalize_username(username))


def locked_out(request: HttpRequest, *args: Any) -> HttpResponse:
    minutes = settings.AXES_COOLOFF_TIME.seconds // 60
    detail = _("Too many failed logins. Wait %d minutes, or ask an administrator for a password link.")
    return Refusal("locked_out", detail % minutes, 429, retry_after=minutes * 60).response(request)
