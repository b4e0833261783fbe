"""Telling one submission from another, and sealing its reply so that only its sender can open it."""

import hashlib
import json
from base64 import b64decode, b64encode, urlsafe_b64encode
from dataclasses import asdict, dataclass
from typing import Any, Self

from cryptography.fernet import Fernet
from django.conf import settings
from django.http import HttpRequest, HttpResponse

PIECE_BYTES = 2**20
SENDER_COOKIES = (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)


@dataclass(frozen=True)
class Fingerprint:
    """A hash of all that was sent. It is never stored, and the page's token makes it unguessable."""

    secret: bytes

    @classmethod
    def of(cls, request: HttpRequest) -> Self | None:
        """None if the request has no token from a page.

        Django masks the CSRF token differently on each page load, which tells two submissions apart. A script
        that sends the cookie's value as its token has no such mark, so each of its requests is carried out.
        """
        token = request.POST.get("csrfmiddlewaretoken") or request.headers.get("X-CSRFToken")
        if not token or token == request.COOKIES.get(settings.CSRF_COOKIE_NAME):
            return None
        files = [(field, file) for field, sent in request.FILES.lists() for file in sent]
        parts = [
            token,
            request.headers.get("X-Submission"),
            request.get_full_path(),
            list(request.POST.lists()),
            [(field, file.name, file.size) for field, file in files],
        ]
        hashed = hashlib.sha256(json.dumps(parts).encode())
        if request.content_type != "multipart/form-data":
            hashed.update(request.body)
        for _field, file in files:
            while piece := file.read(PIECE_BYTES):
                hashed.update(piece)
            file.seek(0)
        return cls(hashed.digest())

    @property
    def id(self) -> str:
        return hashlib.sha256(self.secret).hexdigest()

    def seal(self, reply: "Reply") -> bytes:
        return self._cipher().encrypt(json.dumps(asdict(reply)).encode())

    def unseal(self, sealed: bytes) -> "Reply":
        return Reply(**json.loads(self._cipher().decrypt(sealed)))

    def _cipher(self) -> Fernet:
        return Fernet(urlsafe_b64encode(self.secret))


@dataclass(frozen=True)
class Reply:
    status: int
    headers: dict[str, str]
    cookies: list[str]
    content: str  # base64
    senders: list[list[str]]  # the browser's cookies before and after, since a login changes them
    account: int | None  # who must still be logged in to see it

    @classmethod
    def of(cls, request: HttpRequest, response: Any) -> Self:
        content = response.getvalue()
        if response.streaming:
            response.streaming_content = [content]
        now_held = request.COOKIES | {name: cookie.value for name, cookie in response.cookies.items()}
        same_login = now_held.get(SENDER_COOKIES[0]) == request.COOKIES.get(SENDER_COOKIES[0])
        return cls(
            response.status_code,
            dict(response.headers),
            [cookie.OutputString() for cookie in response.cookies.values()],
            b64encode(content).decode(),
            senders=[_sender(request.COOKIES), _sender(now_held)],
            account=request.user.pk if same_login else None,
        )

    def is_for(self, request: HttpRequest) -> bool:
        return _sender(request.COOKIES) in self.senders and self.account in (None, request.user.pk)

    def response(self) -> HttpResponse:
        response = HttpResponse(b64decode(self.content), status=self.status, headers=self.headers)
        for cookie in self.cookies:
            response.cookies.load(cookie)
        return response


def _sender(cookies: dict[str, str]) -> list[str]:
    return [cookies.get(name, "") for name in SENDER_COOKIES]
