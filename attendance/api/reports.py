from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from attendance.api.dates import Dates
from attendance.reports.sheets import Detail, Sheet
from attendance.reports.timesheets import Period
from attendance.schedules.models import Status
from core.api.fields import MAX_ID, NamedSerializer, checked
from core.api.models import Scope
from core.models import Site
from enrollment.people.filters import visible_groups_with_archived, visible_people

MAX_ROWS = 100_000


class ReportQuery(Dates):
    person = serializers.IntegerField(min_value=1, max_value=MAX_ID, required=False)
    group = serializers.IntegerField(min_value=1, max_value=MAX_ID, required=False)
    limit = serializers.IntegerField(
        min_value=1,
        max_value=MAX_ROWS,
        default=MAX_ROWS,
        help_text="A page ends with the person whose rows bring it to this many rows.",
    )
    after = serializers.IntegerField(
        min_value=0, max_value=MAX_ID, default=0, help_text="Where the page starts. Follow `next`."
    )


class TimesheetDaySerializer(serializers.Serializer):
    person = NamedSerializer()
    date = serializers.DateField(help_text="The workday.")
    minutes = serializers.IntegerField(help_text="Elapsed time of the workday's stays.")
    paid_minutes = serializers.IntegerField(help_text="After the pay rules, such as an unpaid break.")
    overtime_minutes = serializers.IntegerField(help_text="The part of the paid minutes that is overtime.")
    night_minutes = serializers.IntegerField(help_text="The part of them that is at night.")
    holiday_minutes = serializers.IntegerField(help_text="The part of them that is on a public holiday.")
    first_in = serializers.DateTimeField()
    last_out = serializers.DateTimeField(allow_null=True)
    minutes_late = serializers.IntegerField()
    incomplete = serializers.BooleanField(
        help_text="A check-in or check-out is missing, or a stay fits no shift."
    )


class TimesheetSerializer(serializers.Serializer):
    next = serializers.URLField(allow_null=True)
    results = TimesheetDaySerializer(many=True)


class RegisterRowSerializer(serializers.Serializer):
    person = NamedSerializer()
    date = serializers.DateField(help_text="The date on which the shift began.")
    shift = NamedSerializer()
    status = serializers.ChoiceField(["present", "late", "absent", "excused"])
    minutes_late = serializers.IntegerField()
    left_early = serializers.BooleanField()
    minutes_early = serializers.IntegerField()
    reason = serializers.CharField(help_text="Why an operator set this mark. Empty if none did.")
    leave = serializers.CharField(
        allow_null=True, help_text="The kind of leave that excuses the whole shift."
    )


class RegisterSerializer(serializers.Serializer):
    next = serializers.URLField(allow_null=True)
    results = RegisterRowSerializer(many=True)


class Timesheet(APIView):
    scopes = {"GET": Scope.READ_ATTENDANCE}

    @extend_schema(
        summary="Minutes by person and workday",
        description="One row for each workday on which that person checked in.",
        operation_id="get_timesheet",
        parameters=[ReportQuery],
        responses={200: TimesheetSerializer},
    )
    def get(self, request: Request) -> Response:
        return _page(request, _days, Detail.PAY)


class Register(APIView):
    scopes = {"GET": Scope.READ_ATTENDANCE}

    @extend_schema(
        summary="Marks by person and shift",
        description="A shift has a row once the person has come, is excused, or is past its grace period.",
        operation_id="get_register",
        parameters=[ReportQuery],
        responses={200: RegisterSerializer},
    )
    def get(self, request: Request) -> Response:
        return _page(request, _marks, Detail.MARKS)


def _page(request: Request, rows_of: Callable[[Sheet], Iterator[dict[str, Any]]], detail: Detail) -> Response:
    """One page of a report. Its rows are plain dicts, since a serializer would take most of the time."""
    asked = checked(ReportQuery, request)
    group = (
        visible_groups_with_archived(request).filter(pk=asked["group"]).first() if "group" in asked else None
    )
    period = Period(asked["from"], asked["to"], Site.load().zone, group)
    people = visible_people(request)
    if "person" in asked:
        people = people.filter(pk=asked["person"])
    if "group" in asked and not group:
        people = people.none()
    rest = sorted((one for one in period.relevant(people) if one.pk > asked["after"]), key=attrgetter("pk"))
    results: list[dict[str, Any]] = []
    for sheet in period.stream(rest, detail):
        if len(results) >= asked["limit"]:
            following = replace_query_param(
                request.build_absolute_uri(), "after", results[-1]["person"]["id"]
            )
            return Response({"next": following, "results": results})
        results += rows_of(sheet)
    return Response({"next": None, "results": results})


def _days(sheet: Sheet) -> Iterator[dict[str, Any]]:
    person = {"id": sheet.person.pk, "name": sheet.person.name}
    for when, day in sheet.days.items():
        if day.first_in:
            figures = day.figures
            yield {
                "person": person,
                "date": when,
                "minutes": day.minutes,
                "paid_minutes": figures.paid,
                "overtime_minutes": figures.overtime,
                "night_minutes": figures.night,
                "holiday_minutes": figures.holiday,
                "first_in": day.first_in,
                "last_out": day.last_out,
                "minutes_late": day.minutes_late,
                "incomplete": day.incomplete,
            }


def _marks(sheet: Sheet) -> Iterator[dict[str, Any]]:
    person = {"id": sheet.person.pk, "name": sheet.person.name}
    for when, day in sheet.days.items():
        for occurrence, mark in day.marks.items():
            if mark.status != Status.EXPECTED:
                yield {
                    "person": person,
                    "date": when,
                    "shift": {"id": occurrence.shift.pk, "name": occurrence.shift.name},
                    "status": Status.PRESENT if mark.status == Status.LEFT_EARLY else mark.status,
                    "minutes_late": mark.minutes_late,
                    "left_early": mark.left_early,
                    "minutes_early": mark.minutes_early,
                    "reason": mark.set_by_hand.reason if mark.set_by_hand else "",
                    "leave": mark.leave.name if mark.leave else None,
                }
