import django_filters
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from core.accounts import audit
from core.api.fields import ImageSerializer
from core.api.filters import Filters
from core.api.models import Scope
from core.web.limits import image_slot, takes_image
from core.web.uploads import uploaded_image
from enrollment import captures
from enrollment.models import ACCEPTED_STATES, PENDING_STATES, REJECTED_STATES, Batch, Capture
from enrollment.people.filters import visible_people
from enrollment.people.models import Person
from vision.video import SHORT_SECONDS

STATUSES = {"pending": PENDING_STATES, "accepted": ACCEPTED_STATES, "rejected": REJECTED_STATES}
STATUS_CHOICES = [(status, status.title()) for status in STATUSES]


class StatusField(serializers.ChoiceField):
    def to_representation(self, state: str) -> str:
        return next(status for status, states in STATUSES.items() if state in states)


class CaptureSerializer(serializers.ModelSerializer):
    status = StatusField(STATUS_CHOICES, source="state", read_only=True)
    reason = serializers.CharField(allow_null=True, help_text="Why it was rejected.")

    class Meta:
        model = Capture
        fields = read_only_fields = ["id", "status", "yaw", "pose", "reason", "problem", "created_at"]


class CaptureFilter(Filters):
    status = django_filters.ChoiceFilter(
        choices=STATUS_CHOICES,
        method=lambda captures, name, status: captures.filter(state__in=STATUSES[status]),
    )


class _OfPerson(generics.GenericAPIView):
    queryset = Capture.objects.none()
    serializer_class = CaptureSerializer

    def get_person(self) -> Person:
        return get_object_or_404(visible_people(self.request), pk=self.kwargs["pk"])

    def get_queryset(self) -> QuerySet[Capture]:
        return self.get_person().captures.all()


@takes_image
@extend_schema_view(get=extend_schema(operation_id="list_captures", summary="List a person's captures"))
class Captures(_OfPerson, generics.ListAPIView):
    scopes = {"GET": Scope.READ_PEOPLE, "POST": Scope.WRITE_PEOPLE}
    parser_classes = [MultiPartParser]
    filterset_class = CaptureFilter

    @extend_schema(
        operation_id="add_capture",
        summary="Add a photo of a person, or a video of their head turning",
        description="It is stored at once, then accepted or rejected, and goes live with no further call. "
        f"A video of up to {SHORT_SECONDS} seconds gives a capture for each pose in it, and is not kept. "
        "The reply is then the most frontal capture.",
        request=ImageSerializer,
        responses={202: CaptureSerializer},
    )
    def post(self, request: Request, pk: int) -> Response:
        person, file = self.get_person(), uploaded_image(request)
        with image_slot():
            uploads = captures.Upload.all_in(file, str(request.FILES.get("image", "")))
        with transaction.atomic():
            added = captures.submit(person, uploads, Batch.Source.API)
            for capture in added:
                audit.record(request.auth, audit.Action.CHANGED_CAPTURES, pk, f"added capture {capture.pk}")
        return Response(CaptureSerializer(added[0]).data, status=202)


@extend_schema_view(
    get=extend_schema(operation_id="get_capture", summary="Read a capture"),
    delete=extend_schema(operation_id="remove_capture", summary="Remove a capture"),
)
class OneCapture(_OfPerson, generics.RetrieveDestroyAPIView):
    scopes = {"GET": Scope.READ_PEOPLE, "DELETE": Scope.WRITE_PEOPLE}
    lookup_url_kwarg = "capture"

    def perform_destroy(self, instance: Capture) -> None:
        captures.remove(instance, self.request.auth)
