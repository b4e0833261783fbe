from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from attendance.api.shifts import ClockField
from attendance.pay import rules
from attendance.pay.minutes import MINUTES_PER_DAY
from attendance.pay.models import ROUNDING_STEPS, ClosedPeriod, PayRules
from core.api.fields import DayField, StrictSerializer, checked
from core.api.models import Scope
from enrollment.people.filters import visible_groups


def _minutes(help_text: str, most: int = MINUTES_PER_DAY) -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=0, max_value=most, required=False, allow_null=True, help_text=help_text
    )


class PayRulesSerializer(StrictSerializer):
    id = serializers.IntegerField(read_only=True)
    break_after = _minutes("A workday of more minutes than this has the break. Without it, every one has.")
    break_minutes = _minutes("The unpaid break, less the time between the workday's stays.")
    daily_overtime_after = _minutes("Paid minutes a day.")
    weekly_overtime_after = _minutes("Paid minutes a week, without daily overtime.", 7 * MINUTES_PER_DAY)
    night_start = ClockField(required=False, allow_null=True)
    night_end = ClockField(required=False, allow_null=True)
    public_holidays = serializers.BooleanField(required=False, help_text="Counts `holiday_minutes`.")
    round_to = serializers.IntegerField(
        min_value=min(ROUNDING_STEPS),
        max_value=max(ROUNDING_STEPS),
        required=False,
        allow_null=True,
        help_text="Each entry goes to the nearest 5, 6, 10, 15 or 30 minutes.",
    )
    from_shift_start = serializers.BooleanField(required=False, help_text="Earlier time is not paid.")

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {"from": DayField(source="first")}


class ClosedPeriodSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    closed_at = serializers.DateTimeField()
    closed_by = serializers.CharField()

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {"from": DayField(source="first"), "to": DayField(source="last")}


@extend_schema_view(get=extend_schema(operation_id="list_pay_rules", summary="List a group's pay rules"))
class GroupPayRules(generics.ListAPIView):
    scopes = {"GET": Scope.READ_ATTENDANCE, "POST": Scope.WRITE_ATTENDANCE}
    queryset = PayRules.objects.none()
    serializer_class = PayRulesSerializer

    def get_queryset(self) -> QuerySet[PayRules]:
        return get_object_or_404(visible_groups(self.request), pk=self.kwargs["pk"]).pay_rules.all()

    @extend_schema(
        operation_id="set_pay_rules",
        summary="Set a group's pay rules from a date",
        description="A rule that is left out is off. They replace any rules with the same `from`.",
        responses={201: PayRulesSerializer},
    )
    def post(self, request: Request, pk: int) -> Response:
        group = get_object_or_404(visible_groups(request), pk=pk)
        chosen: dict[str, Any] = checked(PayRulesSerializer, request)
        saved = rules.save(group, chosen.pop("first"), chosen, request.auth)
        return Response(PayRulesSerializer(saved).data, status=201)


@extend_schema_view(
    get=extend_schema(operation_id="list_closed_periods", summary="List the periods whose figures are final")
)
class ClosedPeriods(generics.ListAPIView):
    scopes = {"GET": Scope.READ_ATTENDANCE}
    queryset = ClosedPeriod.objects.all()
    serializer_class = ClosedPeriodSerializer
