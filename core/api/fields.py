"""The parts from which the API's bodies are made."""

from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from core.local_time import DAY, EARLIEST, LATEST, midnight

MAX_ID = 2**63 - 1
# No stored date is before this or after LATEST. A date such as 0001-01-01 in a request is clamped to that
# range, so that arithmetic on it cannot overflow.
BEFORE_ALL = EARLIEST - 2 * DAY
WORDS = {"type": "string", "minLength": 1, "pattern": r"^[^\x00]*[^\s\x00\x1c-\x1f\x85][^\x00]*$"}

JSON_TYPES: list[tuple[Any, type]] = [
    (serializers.BooleanField, bool),
    (serializers.IntegerField, int),
    (serializers.CharField | serializers.ChoiceField | serializers.DateTimeField, str),
    (serializers.ListField, list),
]


def checked(serializer: type[serializers.Serializer], request: Request, **options: Any) -> dict[str, Any]:
    """The request's body, or a GET's query; otherwise a 400 that names each field at fault."""
    data = request.query_params.dict() if request.method in SAFE_METHODS else request.data
    sent = serializer(data=data, **options)
    sent.is_valid(raise_exception=True)
    return sent.validated_data


class StrictSerializer(serializers.Serializer):
    # Refuses a JSON value of the wrong type, where DRF would take `true` as person 1, and 7 as a name. This
    # is not a docstring, because subclasses would show that in the OpenAPI document.

    def to_internal_value(self, data: Any) -> Any:
        if type(data) is dict:  # a form's values are all text
            data = {name: _whole(value) for name, value in data.items()}
            for name, value in data.items():
                if name in self.fields and not _fits(self.fields[name], value):
                    raise serializers.ValidationError({name: [_("This value has the wrong type.")]})
        return super().to_internal_value(data)


def _whole(value: Any) -> Any:
    """JSON has one kind of number, so 343.0 is an integer."""
    if isinstance(value, list):
        return [_whole(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _fits(field: serializers.Field, value: Any) -> bool:
    if field.read_only or value is None:
        return True
    if isinstance(field, serializers.ListField) and isinstance(value, list):
        return all(_fits(field.child, item) for item in value)
    return all(type(value) is wanted for kind, wanted in JSON_TYPES if isinstance(field, kind))


@extend_schema_field({"type": "string", "pattern": r"^[^\x00]+$"})
class TextField(serializers.CharField):
    """Tells the document that null characters are refused. The generator adds the empty text itself."""

    def to_internal_value(self, data: Any) -> str:
        # The document's limit counts the spaces at each end, which DRF removes before it measures.
        if self.max_length and len(str(data)) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().to_internal_value(data)


@extend_schema_field(WORDS)
class WordsField(TextField):
    """Text that is more than spaces."""


def parse_moment(text: str) -> datetime:
    """Parse an ISO time into UTC. One without an offset is refused, since it could be UTC or local."""
    with suppress(ValueError):
        if (moment := datetime.fromisoformat(text.upper())).tzinfo:
            return min(max(moment, midnight(BEFORE_ALL, UTC)), midnight(LATEST, UTC)).astimezone(UTC)
    raise forms.ValidationError(
        _("Give a date, time and offset, such as 2030-01-31T09:00:00Z. In a URL, a + must be encoded.")
    )


class MomentField(serializers.DateTimeField):
    def to_internal_value(self, value: Any) -> datetime:
        return parse_moment(str(value))


class DayField(serializers.DateField):
    def to_internal_value(self, value: Any) -> date:
        return min(max(super().to_internal_value(value), BEFORE_ALL), LATEST)


class NamedSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()


@extend_schema_field({"type": "string", "format": "binary"})
class FileField(serializers.FileField):
    pass


class ImageSerializer(serializers.Serializer):
    image = FileField(help_text="JPEG, PNG, HEIC, AVIF, WebP, TIFF, BMP or GIF.")
