"""Bearer keys and their scopes."""

from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from core.api.models import ApiKey
from core.models import Secret


def bearer_secret(request: HttpRequest | Request) -> str:
    scheme, _space, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


class KeyAuthentication(BaseAuthentication):
    """Puts the row that the bearer secret belongs to in `request.auth`."""

    model: type[Secret] = ApiKey

    def authenticate(self, request: Request) -> tuple[None, Secret] | None:
        if not (token := bearer_secret(request)):
            return None
        if not (holder := self.model.find(token)):
            raise AuthenticationFailed(_("This secret is unknown or has been revoked."))
        return None, holder

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class HasScope(BasePermission):
    """A view maps each of its HTTP methods to a scope, in `scopes`."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if not isinstance(request.auth, ApiKey):
            return False
        method = "GET" if request.method == "HEAD" else str(request.method)
        if method == "OPTIONS" or method not in view.allowed_methods:
            return True
        self.message = _("This key lacks the scope %s.") % view.scopes[method]
        return view.scopes[method] in request.auth.scopes
