"""Translates a CompreFace client's key on the way in, and its errors on the way out.

It runs before the site's guards, so that they see the key, and their refusals are translated too.
"""

import json

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from core.web.middleware import Middleware

PATHS = tuple(f"/api/v1/{service}/" for service in ("recognition", "detection", "verification", "static"))

# CompreFace's status and number for each of our codes. Any other gets the number 0.
ERRORS = {
    "authentication_failed": (404, 10),
    "prediction_count": (400, 12),
    "not_authenticated": (400, 20),
    **dict.fromkeys(("empty_file", "not_an_image", "damaged_image"), (400, 21)),
    **dict.fromkeys(("invalid", "parse_error", "out_of_range"), (400, 26)),
    **dict.fromkeys(("no_face", "too_small", "blurred", "dark"), (400, 28)),
    **dict.fromkeys(("several_faces", "too_many_faces"), (400, 31)),
    "subject_required": (400, 33),
    "image_required": (400, 34),
    "subject_not_found": (404, 42),
    "subject_exists": (400, 43),
    "example_not_found": (404, 44),
}


class CompreFaceMiddleware(Middleware):
    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not request.path_info.startswith(PATHS):
            return self.get_response(request)
        request.path_info = request.path_info.removesuffix("/")
        if key := request.META.get("HTTP_X_API_KEY"):
            request.META["HTTP_AUTHORIZATION"] = f"Bearer {key}"
        response = self.get_response(request)
        if response.status_code >= 400 and response.get("Content-Type") == "application/json":
            _translate(response)
        return response


def _translate(response: HttpResponse) -> None:
    error = json.loads(response.content)
    if "detail" not in error:  # an overflow process has translated it
        return
    status = 400 if response.status_code == 409 else response.status_code
    response.status_code, number = ERRORS.get(error["code"], (status, 0))
    if error["code"] == "not_authenticated":
        error["detail"] = _("Send a Facesite API key in the header x-api-key.")
    response.content = json.dumps({"message": error["detail"], "code": number})
    response["Content-Length"] = len(response.content)
