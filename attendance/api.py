from datetime import UTC, datetime
from typing import Any

import django_filters
from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from attendance import check_ins
from attendance.filters import check_order
from attendance.models import CheckIn, Direction, How
from attendance.timesheets import Period
from enrollment.models import Group, Person
from facesite.api.fields import (
    MAX_ID,
    Filters,
    IdFilter,
    NamedSerializer,
    StrictSerializer,
    WordsField,
    checked,
)
from facesite.api.models import Scope
from facesite.errors import Refusal
from facesite.local_time import DAY, PLAUSIBLE_DATES, midnight
from facesite.models import Site

MAX_TIMESHEET_ROWS = 100_000


class MomentField(serializers.DateTimeField):
    def enforce_timezone(self, value: datetime) -> datetime:
        if value.tzinfo is None:
            raise serializers.ValidationError(
                _("Give the time with its offset from UTC, such as Z or +01:00.")
            )
        check_ins.check_time(value)
        return value.astimezone(UTC)


class NewCheckInSerializer(StrictSerializer):
    person = serializers.IntegerField(min_value=1, max_value=MAX_ID)
    direction = serializers.ChoiceField(Direction.choices)
    at = MomentField(help_text="With its offset from UTC. From 1900 until now.")
    reason = WordsField(max_length=500)


class CheckInSerializer(serializers.ModelSerializer):
    person = NamedSerializer()
    replaces = serializers.IntegerField(source="replaces_id", allow_null=True)

    class Meta:
        model = CheckIn
        fields = [
            *("id", "person", "direction", "at", "how", "made_by", "reason", "created_at"),
            *("replaces", "voided_at", "voided_by", "void_reason"),
        ]


class CheckInFilter(Filters):
    person = IdFilter()
    group = IdFilter("person__groups")
    direction = django_filters.ChoiceFilter(choices=Direction.choices)
    how = django_filters.ChoiceFilter(choices=How.choices)


class Dates(serializers.Serializer):
    """Local dates, both included."""

    needs_dates = True

    def get_fields(self) -> dict[str, serializers.Field]:
        options: dict[str, Any] = {"required": self.needs_dates, "validators": PLAUSIBLE_DATES}
        help_text = "A date in the site's time zone, included."
        both = {name: serializers.DateField(help_text=help_text, **options) for name in ("from", "to")}
        return both | super().get_fields()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        check_order(attrs.get("from"), attrs.get("to"))
        return attrs

    @classmethod
    def asked_by(cls, request: Request) -> dict[str, Any]:
        query = cls(data=request.query_params.dict())
        query.is_valid(raise_exception=True)
        return query.validated_data


class CheckInQuery(Dates):
    needs_dates = False
    include_voided = serializers.BooleanField(
        default=False, help_text="Also list voided and corrected entries."
    )


class TimesheetQuery(Dates):
    person = serializers.IntegerField(min_value=1, max_value=MAX_ID, required=False)
    group = serializers.IntegerField(min_value=1, max_value=MAX_ID, required=False)
    limit = serializers.IntegerField(
        min_value=1,
        max_value=MAX_TIMESHEET_ROWS,
        default=MAX_TIMESHEET_ROWS,
        help_text="A page ends with the person whose days bring it to this many rows.",
    )
    after = serializers.IntegerField(
        min_value=0, max_value=MAX_ID, default=0, help_text="Where the page starts. Follow `next`."
    )


class TimesheetDaySerializer(serializers.Serializer):
    person = NamedSerializer()
    date = serializers.DateField()
    minutes = serializers.IntegerField(help_text="Elapsed time of the stays that began on this local date.")
    first_in = serializers.DateTimeField()
    last_out = serializers.DateTimeField(allow_null=True)
    minutes_late = serializers.IntegerField()
    incomplete = serializers.BooleanField(help_text="A check-in or check-out is missing.")


class TimesheetSerializer(serializers.Serializer):
    next = serializers.URLField(allow_null=True)
    results = TimesheetDaySerializer(many=True)


@extend_schema_view(
    get=extend_schema(summary="List check-ins", operation_id="list_check_ins", parameters=[CheckInQuery])
)
class CheckIns(generics.ListAPIView):
    scopes = {"GET": Scope.READ_ATTENDANCE, "POST": Scope.WRITE_ATTENDANCE}
    queryset = CheckIn.objects.prefetch_related("person")
    serializer_class = CheckInSerializer
    filterset_class = CheckInFilter

    def filter_queryset(self, queryset: Any) -> Any:
        asked, zone = CheckInQuery.asked_by(self.request), Site.load().zone
        if "from" in asked:
            queryset = queryset.filter(at__gte=midnight(asked["from"], zone))
        if "to" in asked:
            queryset = queryset.filter(at__lt=midnight(asked["to"] + DAY, zone))
        return super().filter_queryset(queryset if asked["include_voided"] else queryset.valid())

    @extend_schema(
        summary="Add a manual entry",
        description="Sending the same person, direction and time again returns the entry that is there.",
        operation_id="add_check_in",
        request=NewCheckInSerializer,
        responses={201: CheckInSerializer},
    )
    def post(self, request: Request) -> Response:
        entry = checked(NewCheckInSerializer, request)
        if not (person := Person.objects.filter(pk=entry.pop("person")).first()):
            raise Refusal("not_found", _("There is no person with this id."), 404)
        return Response(
            CheckInSerializer(check_ins.add(person, **entry, actor=request.auth)).data, status=201
        )


class Timesheet(APIView):
    scopes = {"GET": Scope.READ_ATTENDANCE}

    @extend_schema(
        summary="Minutes by person and day",
        description="One row for each local date on which a stay of that person began.",
        operation_id="get_timesheet",
        parameters=[TimesheetQuery],
        responses={200: TimesheetSerializer},
    )
    def get(self, request: Request) -> Response:
        asked = TimesheetQuery.asked_by(request)
        people = Person.objects.filter(pk__gt=asked["after"]).order_by("pk")
        if "person" in asked:
            people = people.filter(pk=asked["person"])
        group = None
        if "group" in asked:
            people = people.filter(groups=asked["group"])
            group = Group.objects.filter(pk=asked["group"]).first()
        results: list[dict[str, Any]] = []
        for sheet in Period(asked["from"], asked["to"], Site.load().zone, group).stream(people):
            if len(results) >= asked["limit"]:
                last = results[-1]["person"]["id"]
                following = replace_query_param(request.build_absolute_uri(), "after", last)
                return Response({"next": following, "results": results})
            # Plain dicts: a serializer would take most of the time.
            person = {"id": sheet.person.pk, "name": sheet.person.name}
            results += (
                {
                    "person": person,
                    "date": when,
                    "minutes": day.minutes,
                    "first_in": day.first_in,
                    "last_out": day.last_out,
                    "minutes_late": day.minutes_late,
                    "incomplete": day.incomplete,
                }
                for when, day in sheet.days.items()
                if day.first_in
            )
        return Response({"next": None, "results": results})


urlpatterns = [
    path("check-ins", CheckIns.as_view(), name="api-check-ins"),
    path("timesheet", Timesheet.as_view(), name="api-timesheet"),
]
