"""Paging by cursor, so that no row is repeated or skipped when others are added or deleted meanwhile."""

from typing import Any

from django.core.exceptions import ValidationError as DjangoValidationError
from rest_framework import serializers
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request

MAX_LIMIT = 1000


class Pagination(CursorPagination):
    ordering = "id"
    page_size = 100
    page_size_query_param = "limit"
    cursor_query_description = "Where the page starts. Follow `next` instead of making one."

    def get_page_size(self, request: Request) -> int:
        try:
            limit = request.query_params.get("limit", self.page_size)
            return serializers.IntegerField(min_value=1, max_value=MAX_LIMIT).run_validation(limit)
        except ValidationError as error:
            raise ValidationError({"limit": error.detail}) from error

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any] | None:
        try:
            return super().paginate_queryset(queryset, request, view)
        except (ValueError, OverflowError, DjangoValidationError) as error:  # a made-up cursor
            raise NotFound(self.invalid_cursor_message) from error

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        cursor, limit = super().get_schema_operation_parameters(view)
        cursor["schema"] |= {"pattern": r"^[^\x00]*$"}
        limit["schema"] |= {"minimum": 1, "maximum": MAX_LIMIT, "default": self.page_size}
        return [cursor, limit]
