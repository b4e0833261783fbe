from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from core.models import Site
from core.web import bodies
from core.web.errors import Refusal, refusal_for
from core.web.limits import caller_slot
from core.web.screening import REFUSAL

HELD = "facesite.held"  # an ExitStack of what to release after the reply, such as upload memory
PROGRAM_PATHS = ("/api/v1/", "/healthz")  # answered in English and in UTC


class Middleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response


class GuardMiddleware(Middleware):
    """Checks the limits, keeps replies out of caches, and answers known errors."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            if REFUSAL in request.META:
                raise request.META.pop(REFUSAL)
            with caller_slot(request), ExitStack() as held:
                request.META[HELD] = held
                response = self.get_response(request)
        except Refusal as refusal:
            response = refusal.response(request)
        response.headers.setdefault("Cache-Control", "no-store")
        response.headers["Permissions-Policy"] = "camera=(self), microphone=(), geolocation=()"
        if not response.streaming and response.status_code not in (204, 304):
            response.headers.setdefault("Content-Length", str(len(response.content)))
        return response

    def process_view(self, request: HttpRequest, view: Any, *args: Any) -> HttpResponse | None:
        try:
            bodies.admit(request, view, request.META[HELD])
        except Refusal as refusal:
            return refusal.response(request)
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return Refusal("bad_request", _("The address holds a null character.")).response(request)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        refusal = refusal_for(error)
        return refusal.response(request) if refusal else None


class TimeZoneMiddleware(Middleware):
    """Pages show the site's time. The API speaks UTC, and is spared the query."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        timezone.deactivate()
        return self.get_response(request)

    def process_view(self, request: HttpRequest, *args: Any) -> None:
        if not request.path.startswith(PROGRAM_PATHS):
            timezone.activate(Site.load().zone)
