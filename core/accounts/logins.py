"""Logging in, and locking out after repeated misses. django-axes does the counting."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from axes.helpers import get_client_ip_address
from axes.models import AccessAttempt
from axes.utils import reset
from django.conf import settings
from django.contrib.auth import authenticate, login
from django.contrib.auth.forms import PasswordChangeForm
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.translation import gettext as _

from core.accounts.access import AccountRequest, View
from core.accounts.models import Account
from core.clock.deadlines import recent
from core.once.submissions import nothing_happened
from core.once.turns import one_at_a_time
from core.tokens import digest
from core.web.errors import Refusal


def log_in(request: HttpRequest, account: Account) -> None:
    """Log in someone who has used a set-up or password link, and end their lock-out."""
    reset(username=_counted_as(account.username))
    login(request, account, backend="django.contrib.auth.backends.ModelBackend")


def one_guess_at_a_time(view: View, name: Callable[[Any], str]) -> View:
    """Make a view check the passwords for one account one at a time.

    django-axes counts a failure only after the slow hash, so 100 guesses sent together would all be tried.
    `name` gives the account name in a request. The view must redirect when it accepts a password.
    """

    @wraps(view)
    def in_turn(request: HttpRequest) -> HttpResponseBase:
        if request.method != "POST":
            return view(request)
        with one_at_a_time(f"password of {_counted_as(name(request))}"):
            # A failure recorded while the clock was a year ahead would lock the account for a year.
            AccessAttempt.objects.filter(attempt_time__gt=recent(settings.AXES_COOLOFF_TIME)[1]).delete()
            response = view(request)
        if response.status_code != 302:
            nothing_happened()
        return response

    return in_turn


class CountedPasswordChangeForm(PasswordChangeForm):
    """A wrong old password counts towards the same lock as a failed login."""

    def __init__(self, request: AccountRequest) -> None:
        super().__init__(request.user, request.POST or None)
        self.request = request

    def clean_old_password(self) -> str:
        username, password = self.request.user.username, self.cleaned_data["old_password"]
        if not authenticate(self.request, username=username, password=password):
            raise ValidationError(self.error_messages["password_incorrect"])
        reset(ip=get_client_ip_address(self.request), username=_counted_as(username))
        return password


def name_in_request(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    return _counted_as((credentials or request.POST).get("username") or "")


def _counted_as(username: str) -> str:
    """The name under which failures are counted.

    It is hashed, because people type their password into the name field.
    """
    return digest(Account.normalize_username(username))


def locked_out(request: HttpRequest, *args: Any) -> HttpResponse:
    minutes = settings.AXES_COOLOFF_TIME.seconds // 60
    detail = _("Too many wrong passwords. Wait %d minutes, or ask an administrator for a password link.")
    return Refusal("locked_out", detail % minutes, 429, retry_after=minutes * 60).response(request)
