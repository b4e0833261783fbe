"""To review: doubted entries, refused fakes and undecided visits."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from attendance.models import Direction
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.web.errors import Refusal
from core.web.paging import paginate
from devices.kiosks import reviews
from devices.kiosks.models import Review, ReviewQuerySet
from enrollment.people.filters import visible_rows

PAGE_SIZE = 20


@needs(Can.CHANGE_ATTENDANCE)
def to_review(request: HttpRequest) -> HttpResponse:
    decided = "decided" in request.GET
    found = visible_reviews(request).exclude(verdict="") if decided else visible_reviews(request).waiting()
    rows = found.defer("strip").annotate(has_strip=Q(strip__isnull=False))
    rows = rows.prefetch_related("person", "check_in", "device")
    page = paginate(request, rows.order_by("-at", "-id"), PAGE_SIZE)
    return render(request, "kiosks/reviews.html", {"page": page, "decided": decided})


@needs(Can.CHANGE_ATTENDANCE)
@require_POST
def decide(request: AccountRequest, pk: int) -> HttpResponse:
    review, verdict = get_object_or_404(visible_reviews(request), pk=pk), request.POST.get("verdict")
    if verdict == "void":
        reviews.void(review, request.user)
        messages.success(
            request, _("The entry is voided.") if review.check_in else _("Dismissed. Nothing was recorded.")
        )
    elif verdict in ("confirm", *Direction.values):
        reviews.confirm(review, request.user, "" if verdict == "confirm" else verdict)
        messages.success(
            request,
            _("Confirmed. The entry stands.") if review.check_in else _("Confirmed. The entry is added."),
        )
    else:
        raise Refusal("invalid", _("Choose one of the buttons."))
    return redirect("to-review")


@needs(Can.SEE_FACES)
def strip(request: HttpRequest, pk: int) -> HttpResponse:
    review = get_object_or_404(visible_reviews(request), pk=pk, strip__isnull=False)
    return HttpResponse(review.strip, content_type="image/jpeg")


def visible_reviews(request: HttpRequest) -> ReviewQuerySet:
    return visible_rows(request, Review.objects.all())
