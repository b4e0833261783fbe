"""Each app's pages are in its `urls` module, and its part of the API in its `api` module."""

from importlib.util import find_spec

from django.conf import settings
from django.urls import URLResolver, include, path
from django.views.i18n import JavaScriptCatalog

from facesite import health, jobs_page, pages
from facesite.access import public


def _routes(prefix: str, module: str) -> list[URLResolver]:
    names = (f"{app}.{module}" for app in settings.OWN_APPS if app != "facesite")
    return [path(prefix, include(name)) for name in names if find_spec(name)]


urlpatterns = [
    *_routes("api/v1/", "api"),
    path("healthz", health.healthz, name="healthz"),
    path("catalog.js", public(JavaScriptCatalog.as_view()), name="javascript-catalog"),
    path("", pages.home, name="home"),
    path("logo.png", pages.logo, name="logo"),
    path("settings", pages.site_settings, name="settings"),
    path("settings/jobs", jobs_page.jobs, name="jobs"),
    *_routes("", "urls"),
]

handler400 = "facesite.errors.bad_request"
handler403 = "facesite.errors.forbidden"
handler404 = "facesite.errors.not_found"
handler500 = "facesite.errors.server_error"
