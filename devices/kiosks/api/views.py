from importlib.metadata import version
from typing import Any
from uuid import UUID
from zlib import crc32

from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.fields import ImageSerializer, checked
from core.models import Site
from core.web.limits import takes_image
from core.web.uploads import uploaded_image
from devices.kiosks import attempts, pairing, pins, receipts, signs
from devices.kiosks.api import shapes
from devices.kiosks.api.access import KioskView
from devices.kiosks.offline import deciding, seals
from vision.decisions import rounded


class Attempts(KioskView):
    @extend_schema(
        summary="Start an attempt",
        operation_id="start_attempt",
        request=None,
        responses={201: shapes.AttemptSerializer},
    )
    def post(self, request: Request) -> Response:
        attempt = attempts.start(self.kiosk)
        return Response({"id": attempt.pk, "expires_at": attempt.expires_at}, status=201)


@takes_image
class Frames(KioskView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Send an attempt's next frame",
        operation_id="send_frame",
        request=ImageSerializer,
        responses={200: shapes.StepSerializer},
    )
    def post(self, request: Request, pk: UUID) -> Response:
        answer = attempts.take_frame(self.kiosk, pk, uploaded_image(request))
        step = answer.step
        reply: dict[str, Any] = {
            "state": step.state,
            "turn": step.turn,
            "turns_left": step.turns_left,
            "hint": step.hint,
            "reason": step.reason,
            "face": step.face is not None,
            "person": None,
            "distance": rounded(step.distance),
            "check_in": None,
        }
        return Response(reply | receipts.describe(self.kiosk, answer.recorded) if answer.recorded else reply)


@takes_image
class Presence(KioskView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Ask whether someone is at the camera",
        operation_id="check_presence",
        request=ImageSerializer,
        responses={200: shapes.PresenceSerializer},
    )
    def post(self, request: Request) -> Response:
        return Response({"face": signs.someone_is_near(self.kiosk, uploaded_image(request))})


class PinCheckIn(KioskView):
    @extend_schema(
        summary="Check in or out with a PIN",
        operation_id="check_in_by_pin",
        request=shapes.PinSerializer,
        responses={200: shapes.RecordedSerializer},
    )
    def post(self, request: Request) -> Response:
        typed = checked(shapes.PinSerializer, request)
        recorded = pins.check_in(self.kiosk, int(typed["number"]), typed["pin"])
        return Response(receipts.describe(self.kiosk, recorded))


class Undo(KioskView):
    @extend_schema(
        summary="Undo a check-in just made here",
        operation_id="undo_check_in",
        request=shapes.ReceiptSerializer,
        responses={204: None},
    )
    def post(self, request: Request) -> Response:
        receipts.undo(self.kiosk, checked(shapes.ReceiptSerializer, request)["receipt"])
        return Response(status=204)


class Swap(KioskView):
    @extend_schema(
        summary="Swap in and out for a check-in just made here",
        operation_id="swap_check_in",
        request=shapes.ReceiptSerializer,
        responses={200: shapes.RecordedSerializer},
    )
    def post(self, request: Request) -> Response:
        swapped = receipts.swap(self.kiosk, checked(shapes.ReceiptSerializer, request)["receipt"])
        return Response(receipts.describe(self.kiosk, swapped))


@takes_image
class Visits(KioskView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Hand in a visit that was queued offline",
        description="It becomes an entry or a review, once, however often it is sent.",
        operation_id="send_queued_visit",
        request=shapes.QueuedVisitSerializer,
        responses={204: None},
    )
    def post(self, request: Request) -> Response:
        sent = checked(shapes.QueuedVisitSerializer, request)
        deciding.take(self.kiosk, sent["visit"].read(), sent["now"])
        return Response(status=204)


class Heartbeat(KioskView):
    @extend_schema(
        summary="Report that the kiosk is alive, and get its settings",
        operation_id="send_heartbeat",
        request=shapes.HeartbeatSerializer,
        responses={200: shapes.KioskStatusSerializer},
    )
    def post(self, request: Request) -> Response:
        self.kiosk.mark_seen(checked(shapes.HeartbeatSerializer, request)["camera_down"])
        site = Site.load()
        now = timezone.now().astimezone(site.zone)
        response = Response(
            {
                "name": self.kiosk.name,
                "mode": self.kiosk.mode,
                "language": self.kiosk.language,
                "directions": self.kiosk.directions(),
                "queue_key": seals.public_key(self.kiosk),
                "site": site.name,
                "logo": f"{reverse('logo')}?{crc32(site.logo)}" if site.logo else static("icon.svg"),
                "time_zone": site.zone.key,
                "now": now,
                "version": version("facesite"),
            }
        )
        if token := request.COOKIES.get(pairing.COOKIE):
            pairing.keep_secret(request, response, token)
        return response
