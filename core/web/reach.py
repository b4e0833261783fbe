"""The names and the address by which the site is reached. Settings give some, and `serve` finds the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import cast

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.request import split_domain_port, validate_host


@dataclass(frozen=True)
class Reach:
    hosts: Sequence[str] = ()
    lan_url: str = ""  # only with --lan


current = Reach()  # `serve` replaces it as the computer's addresses change


def public_url() -> str:
    """Empty where links should take their address from the request."""
    return current.lan_url or settings.PUBLIC_URL


def middleware(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Checks the host, and keeps a site on --lan to HTTPS."""

    def respond(request: HttpRequest) -> HttpResponse:
        host, known = request.get_host(), [*cast(list[str], settings.SITE_HOSTS), *current.hosts]
        if not validate_host(split_domain_port(host)[0], known):
            raise DisallowedHost(host)
        if not current.lan_url:
            return get_response(request)
        request.META.pop("HTTP_X_FORWARDED_PROTO", None)  # there is no proxy, so any client could send it
        if not request.is_secure() and request.path != "/healthz":
            # Django's redirect is permanent: browsers would keep following it after a start without --lan.
            return HttpResponseRedirect(f"https://{host}{request.get_full_path()}", preserve_request=True)
        response = get_response(request)
        del response["Strict-Transport-Security"]  # it would forbid passing the browser's warning
        for cookie in response.cookies.values():
            cookie["secure"] = True
        return response

    return respond
