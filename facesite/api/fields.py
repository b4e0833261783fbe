"""The parts from which the API's bodies and filters are made."""

from datetime import UTC, datetime
from typing import Any

import django_filters
from django import forms
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request

MAX_ID = 2**63 - 1
WORDS = {"type": "string", "minLength": 1, "pattern": r"^[^\x00]*[^\s\x00\x1c-\x1f\x85][^\x00]*$"}

JSON_TYPES: list[tuple[Any, type]] = [
    (serializers.BooleanField, bool),
    (serializers.IntegerField | serializers.PrimaryKeyRelatedField, int),
    (serializers.CharField | serializers.ChoiceField | serializers.DateTimeField, str),
    (serializers.ListField, list),
]


def checked(serializer: type[serializers.Serializer], request: Request, **options: Any) -> dict[str, Any]:
    """The request's body, or a 400 that names each field at fault."""
    body = serializer(data=request.data, **options)
    body.is_valid(raise_exception=True)
    return body.validated_data


class StrictSerializer(serializers.Serializer):
    # Refuses a JSON value of the wrong type. Coerced, `true` would be person 1 and 7.0 a name.

    def to_internal_value(self, data: Any) -> Any:
        if type(data) is dict:  # a form's values are all text
            for name, value in data.items():
                if name in self.fields and not _fits(self.fields[name], value):
                    raise serializers.ValidationError({name: [_("This value has the wrong type.")]})
        return super().to_internal_value(data)


def _fits(field: serializers.Field, value: Any) -> bool:
    if field.read_only or value is None:
        return True
    if isinstance(field, serializers.ListField) and isinstance(value, list):
        return all(_fits(field.child, item) for item in value)
    return all(type(value) is wanted for kind, wanted in JSON_TYPES if isinstance(field, kind))


@extend_schema_field(WORDS)
class WordsField(serializers.CharField):
    """Text that is more than spaces."""


class NamedSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()


@extend_schema_field({"type": "string", "format": "binary"})
class _FileField(serializers.FileField):
    pass


class ImageSerializer(serializers.Serializer):
    image = _FileField(help_text="JPEG, PNG, HEIC, AVIF, WebP, TIFF, BMP or GIF.")


class Filters(django_filters.FilterSet):
    """Refuses an empty value. Ignored, `?reference=` would answer a look-up with everyone."""

    def is_valid(self) -> bool:
        super().is_valid()
        for name in self.filters:
            if not self.data.get(name, "given").strip():
                self.form.add_error(name, _("Give a value, or leave this filter out."))
        return super().is_valid()


@extend_schema_field(WORDS)
class WordsFilter(django_filters.CharFilter):
    pass


@extend_schema_field({"type": "integer", "minimum": 1, "maximum": MAX_ID})
class IdFilter(django_filters.Filter):
    field_class = forms.IntegerField

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, min_value=1, max_value=MAX_ID, **options)


class _MomentField(django_filters.fields.IsoDateTimeField):
    def to_python(self, value: Any) -> Any:
        if not value:
            return None
        try:
            moment = datetime.fromisoformat(value)
            if moment.tzinfo:
                return moment.astimezone(UTC)
        except (ValueError, OverflowError):
            pass
        hint = _("Give a date, time and offset, such as 2030-01-31T09:00:00Z. A + must be URL-encoded.")
        raise forms.ValidationError(hint)


class MomentFilter(django_filters.IsoDateTimeFilter):
    """Without an offset, a time could be UTC or the site's."""

    field_class = _MomentField
