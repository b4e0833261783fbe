"""Small pages that belong to no app."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from core.accounts.access import AccountRequest, public
from core.web import attention


def needs_attention(request: AccountRequest) -> HttpResponse:
    found = attention.matters(request, fresh=True)
    return render(request, "attention.html", {"matters": found})


@public
def service_worker(request: HttpRequest) -> HttpResponse:
    """At the root, since a service worker can serve only pages below its own address."""
    script = settings.PAGES_DIR / "static/js/service-worker.js"
    return HttpResponse(script.read_bytes(), content_type="text/javascript")
