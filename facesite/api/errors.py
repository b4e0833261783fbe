from typing import Any

from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    """Give DRF's errors the one shape. Ours pass through to GuardMiddleware."""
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
