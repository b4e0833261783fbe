from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import serializers

from attendance.pages.filters import check_order
from core.api.fields import DayField
from core.web.errors import Refusal


class Dates(serializers.Serializer):
    """Local dates, both included."""

    needs_dates = True

    def get_fields(self) -> dict[str, serializers.Field]:
        help_text = "A date in the site's time zone, included."
        both = {name: DayField(help_text=help_text, required=self.needs_dates) for name in ("from", "to")}
        return both | super().get_fields()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        try:
            check_order(attrs.get("from"), attrs.get("to"))
        except ValidationError as error:
            raise Refusal("reversed_dates", error.messages[0], 409) from error
        return attrs
