from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from core.web.errors import Refusal


@contextmanager
def refusing_duplicates(refusal: Refusal) -> Iterator[None]:
    """Run a transaction, and raise `refusal` if it breaks a unique constraint.

    Unlike a check beforehand, this also catches two requests that send the same value at once.
    """
    try:
        with transaction.atomic():
            yield
    except IntegrityError as error:
        raise refusal from error


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    """Turn DRF's errors into `{"code", "detail"}`. Any other error goes on to GuardMiddleware."""
    if isinstance(error, RecursionError):
        error = ParseError(_("The JSON is nested too deeply."))
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, ValidationError):
        response.data = {"code": "invalid", "detail": " ".join(_sentences(error.detail))}
    else:
        detail = response.data["detail"]
        response.data = {"code": detail.code, "detail": str(detail)}
    return response


def _sentences(detail: Any, field: str = "") -> list[str]:
    if isinstance(detail, dict):
        return [line for name, inner in detail.items() for line in _sentences(inner, field or str(name))]
    if isinstance(detail, list):
        return [line for inner in detail for line in _sentences(inner, field)]
    return [str(detail) if field in ("", "non_field_errors") else f"{field}: {detail}"]
