from datetime import datetime
from typing import Any

import django_filters
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from attendance import check_ins
from attendance.api.dates import Dates
from attendance.doubts import Doubt
from attendance.models import CheckIn, Direction, How
from attendance.pages.filters import between
from core.api.fields import MAX_ID, MomentField, NamedSerializer, StrictSerializer, WordsField, checked
from core.api.filters import IdFilter
from core.api.models import Scope
from core.models import Site
from core.web.errors import Refusal
from enrollment.people.filters import AboutPeople, ByIds, visible_people


class NewCheckInSerializer(StrictSerializer):
    person = serializers.IntegerField(min_value=1, max_value=MAX_ID)
    direction = serializers.ChoiceField(Direction.choices)
    at = MomentField(help_text="With its offset from UTC. From 1900 until now.")
    reason = WordsField(max_length=500)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        try:
            check_ins.check_time(attrs["at"])
        except ValidationError as error:
            raise Refusal("impossible_time", error.messages[0], 409) from error
        return attrs


class CheckInSerializer(serializers.ModelSerializer):
    person = NamedSerializer()
    device = NamedSerializer(allow_null=True)
    place = NamedSerializer(allow_null=True)
    replaces = serializers.IntegerField(source="replaces_id", allow_null=True)
    doubts = serializers.ListField(
        child=serializers.ChoiceField(Doubt.choices), help_text="Empty for a clean entry."
    )

    class Meta:
        model = CheckIn
        fields = [
            *("id", "person", "direction", "at", "how", "made_by", "reason", "doubts", "created_at"),
            "offline",
            *("device", "place", "replaces", "voided_at", "voided_by", "void_reason"),
        ]


class CheckInFilter(ByIds, AboutPeople):
    direction = django_filters.ChoiceFilter(choices=Direction.choices)
    how = django_filters.ChoiceFilter(choices=How.choices)
    place = IdFilter()

    def between(self) -> tuple[datetime, ...]:
        asked = checked(CheckInQuery, self.request)
        return between(asked.get("from"), asked.get("to"), Site.load().zone)


class CheckInQuery(Dates):
    needs_dates = False
    include_voided = serializers.BooleanField(
        default=False, help_text="Also list voided and corrected entries."
    )


@extend_schema_view(
    get=extend_schema(summary="List check-ins", operation_id="list_check_ins", parameters=[CheckInQuery])
)
class CheckIns(generics.ListAPIView):
    scopes = {"GET": Scope.READ_ATTENDANCE, "POST": Scope.WRITE_ATTENDANCE}
    queryset = CheckIn.objects.select_related("person", "device", "place")
    serializer_class = CheckInSerializer
    filterset_class = CheckInFilter

    def filter_queryset(self, queryset: Any) -> Any:
        asked = checked(CheckInQuery, self.request)
        queryset = queryset.on_dates(asked.get("from"), asked.get("to"), Site.load().zone)
        # With both ends of the ids, SQLite goes on from the cursor instead of sorting these dates again.
        queryset = queryset.filter(pk__lte=MAX_ID)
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
        if not (person := visible_people(request).filter(pk=entry.pop("person")).first()):
            raise Refusal("not_found", _("There is no person with this id."), 404)
        return Response(
            CheckInSerializer(check_ins.add(person, **entry, actor=request.auth)).data, status=201
        )
