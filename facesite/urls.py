"""Each app's pages are in its `urls` module, and its part of the API in its `api` module."""

from importlib.util import find_spec

from django.conf import settings
from django.urls import URLResolver, include, path

from facesite import checklist


def _routes(prefix: str, module: str) -> list[URLResolver]:
    names = (f"{app}.{module}" for app in settings.OWN_APPS if app != "core")  # core.api is an app
    return [path(prefix, include(name)) for name in names if find_spec(name)]


urlpatterns = [
    path("", checklist.home, name="home"),
    path("start", checklist.checklist, name="checklist"),
    *_routes("api/v1/", "api"),
    *_routes("", "urls"),
]

handler400 = "core.web.errors.bad_request"
handler403 = "core.web.errors.forbidden"
handler404 = "core.web.errors.not_found"
handler500 = "core.web.errors.server_error"
