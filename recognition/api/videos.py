"""Sending a video, and asking who was in it."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.api.fields import NamedSerializer
from core.api.models import Scope
from core.web.limits import takes_video
from core.web.uploads import uploaded_video
from enrollment.people.filters import visible_rows
from recognition.models import Recognition, Video
from recognition.videos import tasks, uploads
from recognition.videos.reading import describe


class VideoFileSerializer(serializers.Serializer):
    video = serializers.FileField(help_text="MP4, MOV, MKV, WebM or AVI, of up to 200 MB and two hours.")


class AppearanceSerializer(serializers.Serializer):
    person = NamedSerializer(allow_null=True)
    distance = serializers.FloatField(allow_null=True, help_text="Lower is closer.")
    start = serializers.FloatField(help_text="Seconds into the video.")
    end = serializers.FloatField()
    reason = serializers.CharField(required=False, help_text="Why no view of the face could be used.")


class VideoSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    state = serializers.CharField(help_text="waiting, reading, done or failed.")
    problem = serializers.CharField(allow_null=True, help_text="Why it failed, as a code.")
    reason = serializers.CharField(allow_null=True, help_text="The same in words.")
    duration = serializers.FloatField(allow_null=True, help_text="In seconds, if the file says.")
    position = serializers.FloatField(help_text="The seconds that have been read.")
    visits = AppearanceSerializer(many=True, help_text="Those that have ended so far, by their start.")


def _described(request: Request, video: Video) -> dict[str, Any]:
    entries = visible_rows(request, video.entries.defer("crop").prefetch_related("person"))
    return {
        **{name: getattr(video, name) for name in ("id", "name", "state", "duration")},
        "problem": video.problem or None,
        "reason": video.reason or None,
        "position": round(video.position, 2),
        "visits": [describe(entry) for entry in entries.order_by("start", "pk")],
    }


@takes_video
class Videos(APIView):
    scopes = {"POST": Scope.IDENTIFY}
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="send_video",
        summary="Say who appears in a video, and when",
        description="A job reads it, and then deletes it. Ask for the result at the address in Location.",
        tags=["identify"],
        request=VideoFileSerializer,
        responses={202: VideoSerializer},
    )
    def post(self, request: Request) -> Response:
        video = tasks.submit(uploaded_video(request), Recognition.Source.API, request.auth)
        return Response(
            _described(request, video), 202, headers={"Location": reverse("api-video", args=[video.pk])}
        )


class OneVideo(APIView):
    scopes = {"GET": Scope.IDENTIFY, "DELETE": Scope.IDENTIFY}

    @extend_schema(
        operation_id="get_video",
        summary="Get a video's progress and visits",
        description="For the key that sent it, for one day.",
        tags=["identify"],
        responses=VideoSerializer,
    )
    def get(self, request: Request, pk: int) -> Response:
        return Response(_described(request, get_object_or_404(uploads.visible_videos(request.auth), pk=pk)))

    @extend_schema(
        operation_id="delete_video",
        summary="Stop reading a video, and forget it",
        description="The visits that were found stay in the history.",
        tags=["identify"],
        responses={204: None},
    )
    def delete(self, request: Request, pk: int) -> Response:
        uploads.remove(get_object_or_404(uploads.visible_videos(request.auth), pk=pk))
        return Response(status=204)
