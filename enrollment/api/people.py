from contextlib import AbstractContextManager

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.accounts import audit
from core.api.errors import refusing_duplicates
from core.api.fields import checked
from core.api.filters import IdFilter, WordsFilter
from core.api.models import Scope
from core.web.errors import Refusal
from core.web.links import absolute_url
from enrollment import erasure
from enrollment.api import serializers
from enrollment.models import Consent, Invitation
from enrollment.people import changes, memberships
from enrollment.people.filters import PeopleListFilter, visible_people
from enrollment.people.models import Person, PersonQuerySet


class ApiPeopleFilter(PeopleListFilter):
    group = IdFilter(method="members")
    reference = WordsFilter(label="The exact reference.")


@extend_schema_view(get=extend_schema(operation_id="list_people", summary="List people"))
class People(generics.ListAPIView):
    scopes = {"GET": Scope.READ_PEOPLE, "POST": Scope.WRITE_PEOPLE}
    queryset = Person.objects.none()
    serializer_class = serializers.ListedPersonSerializer
    filterset_class = ApiPeopleFilter

    def get_queryset(self) -> PersonQuerySet:
        return visible_people(self.request).with_groups()

    @extend_schema(
        operation_id="add_person",
        summary="Add a person",
        request=serializers.NewPersonSerializer,
        responses={201: serializers.PersonSerializer},
    )
    def post(self, request: Request) -> Response:
        fields = checked(serializers.NewPersonSerializer, request, context={"request": request})
        with _unique_reference():
            person = Person.objects.create(
                name=fields["name"], reference=fields.get("reference", ""), email=fields.get("email", "")
            )
            memberships.choose_groups(person, fields.get("groups", ()), request.auth)
            changes.record_consent(person, Consent.Route.API, fields["consent"])
            audit.record(request.auth, audit.Action.ADDED_PERSON, person.pk)
        return _reply(request, person, 201)


class OnePerson(APIView):
    scopes = {"GET": Scope.READ_PEOPLE, "PATCH": Scope.WRITE_PEOPLE, "DELETE": Scope.ERASE_PEOPLE}

    @extend_schema(operation_id="get_person", summary="Read a person", responses=serializers.PersonSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return _reply(request, get_object_or_404(visible_people(request), pk=pk))

    @extend_schema(
        operation_id="change_person",
        summary="Change, deactivate or reactivate a person",
        request=serializers.PersonChangeSerializer,
        responses=serializers.PersonSerializer,
    )
    def patch(self, request: Request, pk: int) -> Response:
        fields = checked(
            serializers.PersonChangeSerializer,
            request,
            partial=True,
            context={"request": request, "person": pk},
        )
        with _unique_reference():
            person = visible_people(request).require(pk)
            changes.set_active(person, fields.pop("active", person.is_active), request.auth)
            person.name = fields.get("name", person.name)
            person.reference = fields.get("reference", person.reference)
            person.email = fields.get("email", person.email)
            person.turn_exempt = fields.get("turn_exempt", person.turn_exempt)
            person.save(update_fields=["name", "reference", "email", "turn_exempt", "search_text"])
            if "groups" in fields:
                memberships.choose_groups(person, fields["groups"], request.auth)
            if fields:
                audit.record(request.auth, audit.Action.CHANGED_PERSON, pk, ", ".join(fields))
        return _reply(request, person)

    @extend_schema(
        operation_id="erase_person",
        summary="Erase a person",
        description="Their face, history and attendance go too. This cannot be undone.",
        responses={204: None},
    )
    def delete(self, request: Request, pk: int) -> Response:
        erasure.erase(get_object_or_404(visible_people(request), pk=pk), request.auth)
        return Response(status=204)


class PersonConsent(APIView):
    scopes = {"POST": Scope.WRITE_PEOPLE, "DELETE": Scope.ERASE_PEOPLE}

    @extend_schema(
        operation_id="record_consent",
        summary="Record consent",
        description="For a person who has none, or who withdrew it and has now agreed again.",
        request=serializers.ConsentSerializer,
        responses={201: serializers.PersonSerializer},
    )
    def post(self, request: Request, pk: int) -> Response:
        statement = checked(serializers.ConsentSerializer, request)["consent"]
        with transaction.atomic():
            person = visible_people(request).require(pk)
            changes.record_consent(person, Consent.Route.API, statement)
            audit.record(request.auth, audit.Action.CHANGED_PERSON, pk, "consent")
        return _reply(request, person, 201)

    @extend_schema(
        operation_id="withdraw_consent",
        summary="Withdraw consent",
        description="Their face is removed. The person and their attendance stay.",
        responses={204: None},
    )
    def delete(self, request: Request, pk: int) -> Response:
        erasure.withdraw(get_object_or_404(visible_people(request), pk=pk), request.auth)
        return Response(status=204)


class Invitations(APIView):
    scopes = {"POST": Scope.WRITE_PEOPLE, "DELETE": Scope.WRITE_PEOPLE}

    @extend_schema(
        operation_id="invite_person",
        summary="Make an enrollment link",
        description="It works once, is shown only here, and takes the place of their earlier link.",
        request=None,
        responses={201: serializers.InvitationSerializer},
    )
    @transaction.atomic
    def post(self, request: Request, pk: int) -> Response:
        person = visible_people(request).require(pk)
        changes.require_active(person)
        expires_at = timezone.now() + Invitation.lifetime
        link = {"url": absolute_url(request, changes.invite(person, request.auth)), "expires_at": expires_at}
        return Response(serializers.InvitationSerializer(link).data, status=201)

    @extend_schema(operation_id="revoke_invitation", summary="Revoke their link", responses={204: None})
    @transaction.atomic
    def delete(self, request: Request, pk: int) -> Response:
        if visible_people(request).require(pk).invitations.all().delete()[0]:
            audit.record(request.auth, audit.Action.CHANGED_PERSON, pk, "revoked the enrollment link")
        return Response(status=204)


def _unique_reference() -> AbstractContextManager[None]:
    return refusing_duplicates(Refusal("duplicate_reference", _("Another person has this reference."), 409))


def _reply(request: Request, person: Person, status: int = 200) -> Response:
    return Response(serializers.PersonSerializer(person, context={"request": request}).data, status=status)
