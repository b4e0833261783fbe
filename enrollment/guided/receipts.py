"""Receipts. Each upload makes a withdrawal link, whose token also opens the upload's result page.

For someone who enrolls by link, the token is derived from that link and the browser's CSRF cookie. So a
browser that lost the reply can still find its result, although the server stores neither value.
"""

from itertools import count

from django.conf import settings
from django.http import HttpRequest

from core.tokens import derived_token, digest
from enrollment.models import WithdrawalLink
from enrollment.people.models import Person


def issue(request: HttpRequest, person: Person, token: str | None) -> tuple[WithdrawalLink, str]:
    if not token or settings.CSRF_COOKIE_NAME not in request.COOKIES:
        return WithdrawalLink.issue(person=person)
    receipt = _receipt(request, token, _issued(request, token))
    return WithdrawalLink.objects.create(person=person, token_hash=digest(receipt)), receipt


def latest(request: HttpRequest, token: str) -> str | None:
    issued = _issued(request, token)
    return _receipt(request, token, issued - 1) if issued else None


def _issued(request: HttpRequest, token: str) -> int:
    return next(number for number in count() if not WithdrawalLink.find(_receipt(request, token, number)))


def _receipt(request: HttpRequest, token: str, number: int) -> str:
    return derived_token(token, f"receipt {number} {request.COOKIES.get(settings.CSRF_COOKIE_NAME)}")
