from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from attendance.api.dates import Dates
from attendance.reports.timesheets import Period
from core.api.fields import MAX_ID, NamedSerializer, checked
from core.api.models import Scope
from core.models import Site
from enrollment.people.filters import visible_people
from enrollment.people.models import Group

MAX_TIMESHEET_ROWS = 100_000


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
        asked = checked(TimesheetQuery, request)
        people = visible_people(request).filter(pk__gt=asked["after"]).order_by("pk")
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
