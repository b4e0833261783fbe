"""Which language a request is answered in.

Pages for enrolled people speak every language in `LANGUAGES`. Office pages speak only those that have the
whole site, so that no page is a mix. Programs get English.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from functools import cache
from typing import Any, TypeVar

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django.views.i18n import JSONCatalog

from core.web.middleware import PROGRAM_PATHS, Middleware

OFFICE_COOKIE, PERSON_COOKIE = "facesite_language", "facesite_own_language"
COOKIE_LIFETIME = timedelta(days=400)
FOR_ENROLLED = "facesite.for_enrolled"
MOST_ACCEPTED = 20

V = TypeVar("V")


def for_enrolled(view: V) -> V:
    """Marks a page that enrolled people see. Its source files belong in `scripts.catalogs.FOR_ENROLLED`."""
    setattr(view, FOR_ENROLLED, True)
    return view


def spoken(request: HttpRequest | None = None) -> list[str]:
    """The languages that this request's page has. Without a request, all."""
    everyone = request is None or FOR_ENROLLED in request.META
    return [code for code, _name in settings.LANGUAGES if everyone or code in settings.OFFICE_LANGUAGES]


def choices(request: HttpRequest | None = None) -> list[tuple[str, str]]:
    """Pairs of a code and the language's own name, such as ("es", "Español"). English is listed once."""
    return [(code, name_of(code)) for code in spoken(request) if not code.startswith("en-")]


def name_of(code: str) -> str:
    try:
        name = translation.get_language_info("en" if code.startswith("en-") else code)["name_local"]
    except KeyError:  # a site's own translation, into a language that Django lacks
        return code
    return name[0].upper() + name[1:]


@cache
def for_scripts() -> dict[str, dict[str, Any]]:
    """Every language's words, for a page that changes language without the server."""
    found = {}
    for code in spoken():
        with translation.override(code):
            catalog = json.loads(JSONCatalog().get(HttpRequest()).content)["catalog"]
            found[code] = {"name": name_of(code), "rtl": translation.get_language_bidi(), "words": catalog}
    return found


class LanguageMiddleware(Middleware):
    """`?language=` chooses one, and a cookie remembers it."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        translation.activate(_language(request))
        response = self.get_response(request)
        language = str(translation.get_language())
        response.headers.setdefault("Content-Language", language)
        patch_vary_headers(response, ["Accept-Language"])
        is_page = response.status_code < 400 and response.get("Content-Type", "").startswith("text/html")
        if is_page and _in_address(request) == language:
            # An enrolled person's cookie is limited to their own link, so the next person at that computer
            # does not inherit it.
            own = FOR_ENROLLED in request.META
            response.set_cookie(
                PERSON_COOKIE if own else OFFICE_COOKIE,
                language,
                max_age=COOKIE_LIFETIME,
                path="/".join(request.path.split("/")[:3]) if own else "/",
                secure=bool(request.is_secure()),
                httponly=True,
                samesite="Lax",
            )
        return response

    def process_view(self, request: HttpRequest, view: Any, *args: Any) -> None:
        if getattr(view, FOR_ENROLLED, False):
            request.META[FOR_ENROLLED] = True
            translation.activate(_language(request))


def _language(request: HttpRequest) -> str:
    if (of_page := request.headers.get("X-Language")) in spoken():  # `request.js` sends it
        return str(of_page)
    if _is_for_a_program(request):
        return settings.LANGUAGE_CODE
    own = request.COOKIES.get(PERSON_COOKIE) if FOR_ENROLLED in request.META else None
    wishes = [_in_address(request), own, request.COOKIES.get(OFFICE_COOKIE), *_accepted(request)]
    offered = spoken(request)
    return next((code for code in wishes if code and code in offered), settings.LANGUAGE_CODE)


def _in_address(request: HttpRequest) -> str | None:
    """The value of `?language=`. `request.GET` could raise here, before errors can be answered properly."""
    found = re.search(r"(?:^|&)language=([\w-]{2,12})(?:&|$)", request.META.get("QUERY_STRING", ""))
    return found[1] if found else None


def _is_for_a_program(request: HttpRequest) -> bool:
    is_csv = request.path.endswith("/export") and "format=xlsx" not in request.META.get("QUERY_STRING", "")
    return is_csv or request.path.startswith(PROGRAM_PATHS)


def _accepted(request: HttpRequest) -> Iterator[str]:
    """Browsers list their languages with the most wanted first."""
    for wish in request.headers.get("Accept-Language", "").split(",")[:MOST_ACCEPTED]:
        with suppress(LookupError):
            yield translation.get_supported_language_variant(wish.partition(";")[0].strip().lower())
