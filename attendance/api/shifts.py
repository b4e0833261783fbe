from datetime import time
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_field, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from attendance import places
from attendance.models import Place
from attendance.schedules import changes
from attendance.schedules.models import Shift
from core.api.fields import MAX_ID, WORDS, DayField, NamedSerializer, StrictSerializer, WordsField, checked
from core.api.filters import Filters, IdFilter
from core.api.models import Scope
from core.web.errors import Refusal
from enrollment.people.filters import visible_groups, visible_people

CLOCK = r"^([01][0-9]|2[0-3]):[0-5][0-9](:00)?$"


@extend_schema_field({"type": "string", "pattern": CLOCK})
class ClockField(serializers.RegexField):
    def __init__(self, **options: Any) -> None:
        super().__init__(CLOCK, error_messages={"invalid": _("Give a time such as 22:00.")}, **options)

    def run_validation(self, data: Any = serializers.empty) -> Any:
        text = super().run_validation(data)
        return time.fromisoformat(text) if text else None

    def to_representation(self, value: Any) -> str:
        return f"{value:%H:%M}"


@extend_schema_field(
    {"oneOf": [{"type": "integer", "minimum": 1, "maximum": MAX_ID}, WORDS | {"maxLength": 100}]}
)
class IdOrNameField(serializers.Field):
    def to_internal_value(self, data: Any) -> int | str:
        field = WordsField(max_length=100) if isinstance(data, str) else _id()
        return field.run_validation(data)


@extend_schema_field({"type": "string", "format": "date", "minLength": 10})
class LastDayField(DayField):
    """Tells the document that no last day is null, and not empty text."""


def _id(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=MAX_ID, **options)


class ShiftChangeSerializer(StrictSerializer):
    name = WordsField(max_length=100)
    start = ClockField(allow_null=True, help_text="With null, any time of the day will do.")
    end = ClockField(allow_null=True, help_text="On the next day, unless it is after the start.")
    grace_minutes = serializers.IntegerField(
        min_value=0, max_value=720, required=False, help_text="5, unless given."
    )
    weekdays = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=7),
        max_length=7,
        required=False,
        help_text="Monday is 1.",
    )
    every_weeks = serializers.IntegerField(
        min_value=1, max_value=52, required=False, help_text="With 2, every second week from that of `from`."
    )
    days_on = serializers.IntegerField(
        min_value=1,
        max_value=366,
        required=False,
        allow_null=True,
        help_text="A cycle, in place of `weekdays`.",
    )
    days_off = serializers.IntegerField(min_value=0, max_value=366, required=False, allow_null=True)
    until = LastDayField(source="last", required=False, allow_null=True, help_text="The last date, included.")
    place = IdOrNameField(required=False, allow_null=True, help_text="Its id, or a name, which may be new.")

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {"from": DayField(source="first")}


class NewShiftSerializer(ShiftChangeSerializer):
    group = _id(required=False, help_text="Either this or `person`.")
    person = _id(required=False)


class ShiftSerializer(ShiftChangeSerializer):
    id = serializers.IntegerField()
    group = NamedSerializer(allow_null=True)
    person = NamedSerializer(allow_null=True)
    place = NamedSerializer(allow_null=True)  # type: ignore[assignment]


class ShiftFilter(Filters):
    group = IdFilter()
    person = IdFilter()


@extend_schema_view(get=extend_schema(operation_id="list_shifts", summary="List shifts, also ended ones"))
class Shifts(generics.ListAPIView):
    scopes = {"GET": Scope.READ_ATTENDANCE, "POST": Scope.WRITE_ATTENDANCE}
    queryset = Shift.objects.none()
    serializer_class = ShiftSerializer
    filterset_class = ShiftFilter

    def get_queryset(self) -> QuerySet[Shift]:
        return _visible(self.request)

    @extend_schema(
        operation_id="add_shift",
        summary="Add a shift",
        description="A `from` in the past counts. Sending the same shift again returns the first.",
        request=NewShiftSerializer,
        responses={201: ShiftSerializer},
    )
    @transaction.atomic
    def post(self, request: Request) -> Response:
        shift = Shift(**_with_rows(checked(NewShiftSerializer, request), request))
        return Response(ShiftSerializer(changes.add(shift, request.auth)).data, status=201)


class OneShift(APIView):
    scopes = {"GET": Scope.READ_ATTENDANCE, "PATCH": Scope.WRITE_ATTENDANCE, "DELETE": Scope.WRITE_ATTENDANCE}

    @extend_schema(operation_id="get_shift", summary="Read a shift", responses=ShiftSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(ShiftSerializer(get_object_or_404(_visible(request), pk=pk)).data)

    @extend_schema(
        operation_id="change_shift",
        summary="Change a shift from a date",
        description="From `from`, or the first date on which it has not begun. If it has earlier dates, "
        "it ends there, and the reply is the new shift that follows it.",
        request=ShiftChangeSerializer,
        responses=ShiftSerializer,
    )
    @transaction.atomic
    def patch(self, request: Request, pk: int) -> Response:
        shift = get_object_or_404(_visible(request), pk=pk)
        fields = _with_rows(checked(ShiftChangeSerializer, request, partial=True), request)
        since = fields.pop("first", None)
        return Response(ShiftSerializer(changes.edit(shift, fields, since, request.auth)).data)

    @extend_schema(operation_id="end_shift", summary="End a shift, keeping its past", responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        changes.end(get_object_or_404(_visible(request), pk=pk), None, request.auth)
        return Response(status=204)


def _visible(request: Request) -> QuerySet[Shift]:
    return Shift.objects.visible_to(request.auth).select_related("group", "person", "place")


def _with_rows(fields: dict[str, Any], request: Request) -> dict[str, Any]:
    """Replaces the ids of the group, person and place with their rows. A new place's name adds it."""
    if isinstance(name := fields.get("place"), str):
        fields["place"] = (Place.find(name) or places.save(Place(), name, request.auth)).pk
    rows: dict[str, Any] = {
        "group": visible_groups(request),
        "person": visible_people(request),
        "place": Place.objects,
    }
    for kind, among in rows.items():
        if pk := fields.get(kind):
            fields[kind] = among.filter(pk=pk).first()
            if not fields[kind]:
                raise Refusal("not_found", _("There is no %(kind)s %(id)d.") % {"kind": kind, "id": pk}, 404)
    return fields
