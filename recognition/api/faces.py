"""Identify and verify. For speed, the serializers only describe the replies."""

from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.api.fields import ImageSerializer, NamedSerializer
from core.api.models import Scope
from core.api.parsers import BytesParser, ImageParser
from core.web.errors import Refusal
from core.web.limits import takes_image
from core.web.uploads import uploaded_image
from enrollment.people.filters import visible_people
from recognition.history import Origin, sender_of
from recognition.identification import identify
from recognition.models import Recognition
from recognition.verification import verify
from vision.decisions import Outcome
from vision.video import is_video


class FrameSerializer(ImageSerializer):
    stream = serializers.CharField(
        required=False,
        allow_blank=True,
        help_text="A name for the camera, sent with each frame. A face in view is then one history entry.",
    )


class CandidateSerializer(NamedSerializer):
    distance = serializers.FloatField()


class _MeasuredSerializer(serializers.Serializer):
    box = serializers.ListField(child=serializers.IntegerField(), help_text="x, y, width and height.")
    yaw = serializers.FloatField(help_text="Degrees, positive when the nose points to the image's left.")
    distance = serializers.FloatField(allow_null=True, help_text="Lower is closer.")


class FaceSerializer(_MeasuredSerializer):
    result = serializers.ChoiceField([outcome.value for outcome in Outcome])
    reason = serializers.CharField(allow_null=True, help_text="Why an unusable face was not judged.")
    person = NamedSerializer(allow_null=True)
    candidates = CandidateSerializer(many=True, help_text="Nearest first. These are not identifications.")


class IdentificationSerializer(serializers.Serializer):
    method = serializers.CharField()
    threshold = serializers.FloatField()
    width = serializers.IntegerField()
    height = serializers.IntegerField()
    faces = FaceSerializer(many=True, help_text="Largest first.")


class VerificationSerializer(_MeasuredSerializer):
    match = serializers.BooleanField()
    method = serializers.CharField()
    threshold = serializers.FloatField()


@takes_image
class Identify(APIView):
    scopes = {"POST": Scope.IDENTIFY}
    parser_classes = [MultiPartParser, ImageParser, BytesParser]

    @extend_schema(
        operation_id="identify",
        summary="Say who is in an image",
        description="It is logged in the history, but is never a check-in. The body may also be "
        "the image itself, as any `image/` type or as `application/octet-stream`.",
        request={MultiPartParser.media_type: FrameSerializer, BytesParser.media_type: OpenApiTypes.BINARY},
        parameters=[OpenApiParameter("stream", description="In place of the form's field.")],
        responses=IdentificationSerializer,
    )
    def post(self, request: Request) -> Response:
        stream = request.POST.get("stream") or request.query_params.get("stream", "")
        origin = Origin(Recognition.Source.API, str(request.auth), stream, sender_of(request.auth))
        if is_video(image := uploaded_image(request)):
            raise Refusal("not_an_image", _("This is a video. Send it to %s.") % reverse("api-videos"))
        return Response(identify(image, origin, request.auth))


@takes_image
class Verify(APIView):
    scopes = {"POST": Scope.IDENTIFY}
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="verify",
        summary="Say whether an image shows this person",
        description="One image cannot tell a live face from a photo of it.",
        tags=["identify"],
        request=ImageSerializer,
        responses=VerificationSerializer,
    )
    def post(self, request: Request, pk: int) -> Response:
        origin = Origin(Recognition.Source.API, str(request.auth))
        return Response(
            verify(uploaded_image(request), get_object_or_404(visible_people(request), pk=pk), origin)
        )
