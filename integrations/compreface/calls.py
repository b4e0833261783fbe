"""What every call shares: its parameters, and its images, which come in a form or as base64 in JSON."""

import base64
from typing import Any

import msgspec
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.views import APIView

from core.web.errors import Refusal
from core.web.limits import takes_image


class Call(APIView):
    schema = None  # CompreFace's documentation describes these calls

    def parameters(self, serializer: type[serializers.Serializer]) -> dict[str, Any]:
        """From the query or the form. An empty one counts as left out."""
        form = self.request.POST.items() if _is_form(self.request) else ()
        given = {name: value for name, value in (*form, *self.request.query_params.items()) if value}
        sent = serializer(data=given)
        sent.is_valid(raise_exception=True)
        return sent.validated_data


class _EncodedImages(msgspec.Struct):
    """Whatever else a large body holds is skipped, and never takes up memory as objects."""

    file: str = ""
    source_image: str = ""
    target_image: str = ""


@takes_image
class ImageCall(Call):
    max_json_bytes = 16 * 2**20  # two of CompreFace's largest images, as base64
    parser_classes = [MultiPartParser]

    def images(self, *names: str) -> list[bytes]:
        found = [self.request.FILES.get(name) for name in names] if _is_form(self.request) else []
        if found and all(file is not None for file in found):
            return [file.read() for file in found if file is not None]
        if self.request.content_type.startswith(JSONParser.media_type) and self.request.stream:
            try:
                body = msgspec.json.decode(self.request.stream.read(), type=_EncodedImages)
                # The part before a comma is the head of a data URL.
                decoded = [base64.b64decode(getattr(body, name).rpartition(",")[2]) for name in names]
            except (msgspec.DecodeError, ValueError, RecursionError) as error:
                raise Refusal("invalid", _("The body is not JSON with images in base64.")) from error
            if all(decoded):
                return decoded
        detail = _("Send %s, as a file in a multipart form or as base64 in JSON.") % ", ".join(names)
        raise Refusal("image_required", detail)


def _is_form(request: Request) -> bool:
    return request.content_type.startswith(MultiPartParser.media_type)
