"""Who may open a page. Pages need a login unless they are marked `public`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase

from core.accounts.models import Account
from core.accounts.permissions import Can

View = Callable[..., HttpResponseBase]


class AccountRequest(HttpRequest):
    user: Account


def needs(permission: Can) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: AccountRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not request.user.can[permission]:
                raise PermissionDenied
            return view(request, *args, **kwargs)

        return checked

    return decorate


public = login_not_required
