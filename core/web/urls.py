from django.urls import path
from django.views.i18n import JavaScriptCatalog

from core.accounts.access import public
from core.web import pages, site_settings
from core.web.languages import for_enrolled

urlpatterns = [
    path("attention", pages.needs_attention, name="attention"),
    path("catalog.js", for_enrolled(public(JavaScriptCatalog.as_view())), name="javascript-catalog"),
    path("service-worker.js", pages.service_worker, name="service-worker"),
    path("logo.png", site_settings.logo, name="logo"),
    path("settings", site_settings.site_settings, name="settings"),
]
