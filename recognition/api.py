from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from facesite.api.models import Scope
from facesite.limits import takes_image
from facesite.uploads import uploaded_image
from recognition.history import Origin
from recognition.identification import identify
from recognition.models import Recognition


@takes_image
class Identify(APIView):
    scopes = {"POST": Scope.IDENTIFY}

    def post(self, request: Request) -> Response:
        origin = Origin(Recognition.Source.API, str(request.auth), str(request.data.get("stream", ""))[:64])
        return Response(identify(uploaded_image(request), origin))


urlpatterns = [path("identify", Identify.as_view(), name="api-identify")]
