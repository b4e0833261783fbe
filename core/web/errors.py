"""One shape for every error: `{"code", "detail"}` for programs, a page for people."""

import logging
import sys

from django.db import DataError, InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from core.web.problems import explain
from vision.model_files import ModelFilesError
from vision.problems import UnusableImageError

logger = logging.getLogger(__name__)


class Refusal(Exception):
    """Raise this anywhere below a view to answer with an error."""

    status = 400
    retry_after: int | None = None

    def __init__(
        self, code: str, detail: str, status: int | None = None, retry_after: int | None = None
    ) -> None:
        super().__init__(detail)
        self.code, self.detail = code, str(detail)
        self.status = status or self.status
        self.retry_after = retry_after or self.retry_after

    def response(self, request: HttpRequest) -> HttpResponse:
        response: HttpResponse
        if request.path.startswith("/api/") or request.headers.get("Accept") == "application/json":
            response = JsonResponse({"code": self.code, "detail": self.detail}, status=self.status)
        else:
            # Rendered without the request, so that it needs no database.
            response = HttpResponse(render_to_string("error.html", {"error": self}), status=self.status)
        if self.retry_after:
            response["Retry-After"] = self.retry_after
        return response


class Unavailable(Refusal):
    status = 503
    retry_after = 1


class LinkSpent(Refusal):
    def __init__(self) -> None:
        super().__init__("link_spent", _("This link has been used or has expired."), 404)


def refusal_for(error: BaseException | None) -> Refusal | None:
    """The answer to an error whose cause is known."""
    if isinstance(error, UnusableImageError):
        return Refusal(error.problem, explain(error.problem))
    if isinstance(error, OverflowError | DataError):
        return Refusal("out_of_range", _("A number, date or text in the request is out of range."))
    if isinstance(error, ModelFilesError):
        logger.error("%s", error)
        return Unavailable("models_unavailable", _("The model files are missing or damaged."))
    if isinstance(error, OperationalError | InterfaceError):
        logger.error("The database cannot be used: %s", error)
        return Unavailable("storage_unavailable", _("The database cannot be reached, or its disk is full."))
    return error if isinstance(error, Refusal) else None


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = _("The request is malformed, or this site does not answer to that address (see FACESITE_URL).")
    return Refusal("bad_request", detail).response(request)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return Refusal("permission_denied", _("Your account is not allowed to do this."), 403).response(request)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    detail = _("This form has expired, or cookies are blocked. Go back, reload the page and try again.")
    return Refusal("csrf_failed", detail, 403).response(request)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return Refusal("not_found", _("There is nothing at this address."), 404).response(request)


def server_error(request: HttpRequest) -> HttpResponse:
    """An error in a middleware, such as reading the session, comes straight here."""
    unknown = Refusal("server_error", _("Something went wrong on the server."), 500)
    return (refusal_for(sys.exception()) or unknown).response(request)
