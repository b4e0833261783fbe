from contextlib import ExitStack
from typing import Any

from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.utils.text import slugify

from core.once.replies import Fingerprint
from core.once.submissions import Claim, claim_or_repeat, current_claim, settle
from core.web.middleware import Middleware

OUTCOME = "facesite.once"  # a post's claim, or the answer to a repeat
WATCHING = "facesite.once.watching"
SMALL_FORM_BYTES = 2**14
DOWNLOADED_COOKIE = "facesite_downloaded"


class OnceMiddleware(Middleware):
    """Carries out each form submission once, and gives a repeat the first reply.

    It comes before the session, login and CSRF middleware. A login changes those cookies, so they would
    refuse the repeat of a login form.
    """

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return self.get_response(request)
        with ExitStack() as request.META[WATCHING]:
            response = self.get_response(request)
        outcome = request.META.get(OUTCOME)
        if isinstance(outcome, Claim):
            # A download does not reload the page, so this cookie tells page.js that it arrived.
            if "Content-Disposition" in response:
                submission = slugify(request.POST.get("submission", "")[:40])
                response.set_cookie(DOWNLOADED_COOKIE, submission, samesite="Lax")
            settle(outcome, request, response)
            return response
        return response if outcome is None else outcome

    def process_view(self, request: HttpRequest, view: Any, *args: Any) -> HttpResponse | None:
        if not _is_action(request, view) or not (fingerprint := Fingerprint.of(request)):
            return None
        outcome = request.META[OUTCOME] = claim_or_repeat(request, fingerprint)
        if not isinstance(outcome, Claim):
            # A placeholder: inner middleware may alter it, so `__call__` returns the real reply.
            return HttpResponse()
        request.META[WATCHING].enter_context(connection.execute_wrapper(outcome.watch_writes))
        request.META[WATCHING].callback(current_claim.reset, current_claim.set(outcome))
        return None


def _is_action(request: HttpRequest, view: Any) -> bool:
    """Whether this request must happen only once. API calls and `repeatable` views need not.

    Without a login only a small body is read. It may be the repeat of a form that ended its own session, such
    as the logout.
    """
    if request.method != "POST" or getattr(view, "csrf_exempt", False) or getattr(view, "repeatable", False):
        return False
    let_in = request.user.is_authenticated or not getattr(view, "login_required", True)
    return let_in or int(request.META.get("CONTENT_LENGTH") or 0) <= SMALL_FORM_BYTES
