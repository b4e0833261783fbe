from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest
from django.utils.translation import gettext as _
from rest_framework.request import Request

from core.web.errors import Refusal


def uploaded_image(request: HttpRequest | Request) -> bytes:
    """The bytes of the multipart field `image`."""
    files = request.FILES.getlist("image")
    if len(files) != 1:
        raise Refusal("image_required", _("Send one image, as the multipart field “image”."))
    return files[0].read()


def uploaded_video(request: HttpRequest | Request) -> UploadedFile:
    """The multipart field `video`."""
    files = request.FILES.getlist("video")
    if len(files) != 1:
        raise Refusal("video_required", _("Send one video, as the multipart field “video”."))
    return files[0]
