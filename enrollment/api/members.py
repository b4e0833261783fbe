from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.accounts import audit
from core.api.fields import MAX_ID, DayField, NamedSerializer, StrictSerializer, checked
from core.api.models import Scope
from core.local_time import midnight
from core.models import Site
from core.web.errors import Refusal
from enrollment.people import memberships
from enrollment.people.filters import visible_groups, visible_people
from enrollment.people.models import Membership


class NewMemberSerializer(StrictSerializer):
    person = serializers.IntegerField(min_value=1, max_value=MAX_ID)
    since = DayField(required=False, help_text="Now, unless given. A date in the past counts.")


class MembershipSerializer(serializers.ModelSerializer):
    person = NamedSerializer()

    class Meta:
        model = Membership
        fields = ["person", "since", "until"]


@extend_schema_view(get=extend_schema(operation_id="list_members", summary="List a group's memberships"))
class Members(generics.ListAPIView):
    """Past and future ones too."""

    scopes = {"GET": Scope.READ_PEOPLE, "POST": Scope.WRITE_PEOPLE}
    queryset = Membership.objects.none()
    serializer_class = MembershipSerializer

    def get_queryset(self) -> Any:
        rows = get_object_or_404(visible_groups(self.request), pk=self.kwargs["pk"]).memberships
        return rows.filter(person__in=visible_people(self.request)).select_related("person")

    @extend_schema(
        operation_id="add_member",
        summary="Put a person in a group",
        description="For someone who is in it already, only an earlier `since` changes anything.",
        request=NewMemberSerializer,
        responses={201: MembershipSerializer},
    )
    @transaction.atomic
    def post(self, request: Request, pk: int) -> Response:
        asked, group = (
            checked(NewMemberSerializer, request),
            get_object_or_404(visible_groups(request), pk=pk),
        )
        if not (person := visible_people(request).locked(asked["person"])):
            raise Refusal("not_found", _("There is no person with this id."), 404)
        memberships.require_staying([person.pk], request.auth)
        since = midnight(asked["since"], Site.load().zone) if "since" in asked else None
        memberships.join([(person.pk, group.pk)], since)
        audit.record(request.auth, audit.Action.CHANGED_GROUP, person.pk, f"joined group {pk}")
        return Response(MembershipSerializer(group.memberships.get(person=person, until=None)).data, 201)


class OneMember(APIView):
    scopes = {"DELETE": Scope.WRITE_PEOPLE}

    @extend_schema(
        operation_id="remove_member",
        summary="End a membership now",
        description="Their marks so far stay.",
        responses={204: None},
    )
    @transaction.atomic
    def delete(self, request: Request, pk: int, person: int) -> Response:
        group, member = (
            get_object_or_404(visible_groups(request), pk=pk),
            visible_people(request).require(person),
        )
        memberships.leave([(member.pk, group.pk)])
        audit.record(request.auth, audit.Action.CHANGED_GROUP, member.pk, f"left group {pk}")
        return Response(status=204)
