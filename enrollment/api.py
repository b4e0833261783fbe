from typing import Any

from django.db import transaction
from django.urls import path
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from enrollment import captures, erasure, people
from enrollment.models import Capture, Consent, Person
from facesite.accounts import audit
from facesite.api.models import Scope
from facesite.limits import image_slot, takes_image
from facesite.uploads import uploaded_image


class CaptureSerializer(serializers.ModelSerializer):
    class Meta:
        model = Capture
        fields = ["id", "status", "yaw", "reason"]


class PersonSerializer(serializers.ModelSerializer):
    consent = serializers.CharField(write_only=True, max_length=5000)
    captures = CaptureSerializer(many=True, read_only=True)

    class Meta:
        model = Person
        fields = ["id", "name", "reference", "status", "consent", "captures"]
        extra_kwargs = {"reference": {"required": False}}


class People(generics.ListCreateAPIView):
    scopes = {"GET": Scope.READ_PEOPLE, "POST": Scope.WRITE_PEOPLE}
    queryset = Person.objects.prefetch_related("captures")
    serializer_class = PersonSerializer

    @transaction.atomic
    def perform_create(self, serializer: Any) -> None:
        statement = serializer.validated_data.pop("consent")
        person = serializer.save()
        people.record_consent(person, Consent.Route.API, statement)
        audit.record(self.request.auth, audit.Action.ADDED_PERSON, person.pk)


class OnePerson(generics.RetrieveDestroyAPIView):
    scopes = {"GET": Scope.READ_PEOPLE, "DELETE": Scope.ERASE_PEOPLE}
    queryset = Person.objects.all()
    serializer_class = PersonSerializer

    def perform_destroy(self, instance: Person) -> None:
        erasure.erase(instance, self.request.auth)


@takes_image
class Captures(generics.GenericAPIView):
    scopes = {"POST": Scope.WRITE_PEOPLE}
    queryset = Person.objects.all()

    def post(self, request: Request, pk: int) -> Response:
        person, file = self.get_object(), uploaded_image(request)
        with image_slot():
            upload = captures.Upload.of(file)
        [capture] = captures.submit(person, [upload])
        return Response(CaptureSerializer(capture).data, status=202)


urlpatterns = [
    path("people", People.as_view(), name="api-people"),
    path("people/<int:pk>", OnePerson.as_view(), name="api-person"),
    path("people/<int:pk>/captures", Captures.as_view(), name="api-captures"),
]
