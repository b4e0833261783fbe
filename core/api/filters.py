"""The parts from which the filters of lists are made."""

from typing import Any

import django_filters
from django import forms
from django.utils.translation import gettext as _
from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request

from core.api.fields import MAX_ID, WORDS, parse_moment


class Filters(django_filters.FilterSet):
    """With an invalid value, `qs` is empty. Fields of `Meta.form` are validated but filter nothing."""

    @property
    def asked(self) -> dict[str, Any]:
        self.is_valid()
        return self.form.cleaned_data

    @property
    def qs(self) -> Any:
        return super().qs if self.is_valid() else self.queryset.none()

    def filter_queryset(self, rows: Any) -> Any:
        for name, one in self.filters.items():
            rows = one.filter(rows, self.asked[name])
        return rows


class FilterBackend(DjangoFilterBackend):
    """Refuses an empty value. django-filter would ignore `?reference=`, and list everyone."""

    def get_filterset(self, request: Request, queryset: Any, view: Any) -> Any:
        filters = super().get_filterset(request, queryset, view)
        for name in filters.filters if filters else ():
            if not request.query_params.get(name, "given").strip():
                raise serializers.ValidationError({name: _("Give a value, or leave this filter out.")})
        return filters


@extend_schema_field(WORDS)
class WordsFilter(django_filters.CharFilter):
    pass


@extend_schema_field({"type": "integer", "minimum": 1, "maximum": MAX_ID})
class IdFilter(django_filters.Filter):
    field_class = forms.IntegerField

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, min_value=1, max_value=MAX_ID, **options)


class _MomentFormField(forms.Field):
    def to_python(self, value: Any) -> Any:
        return parse_moment(value) if value else None


@extend_schema_field({"type": "string", "format": "date-time"})
class MomentFilter(django_filters.Filter):
    field_class = _MomentFormField
