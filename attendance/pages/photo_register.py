"""Today's lessons, one lesson's register, and the call that finds its pupils in a photo."""

from datetime import date

from django.contrib import messages
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from attendance import photo_register
from attendance.pages.shift_forms import DayForm
from attendance.photo_register import Pupil
from attendance.reports.marks import ATTENDED
from attendance.schedules.models import Shift, Status
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.web.errors import Refusal
from core.web.limits import takes_video
from core.web.uploads import uploaded_image
from enrollment.people.filters import visible_people
from vision.video import SHORT_SECONDS


@needs(Can.CHANGE_ATTENDANCE)
def lessons(request: AccountRequest) -> HttpResponse:
    shifts, zone = Shift.objects.visible_to(request.user), timezone.get_current_timezone()
    context = {"lessons": photo_register.lessons(shifts, timezone.localdate(), zone), "now": timezone.now()}
    return render(request, "attendance/lessons.html", context)


@needs(Can.CHANGE_ATTENDANCE)
def lesson(request: AccountRequest, pk: int) -> HttpResponse:
    shift, day, pupils = _class(request, pk)
    if request.method != "POST":
        context = {"shift": shift, "day": day, "pupils": pupils, "seconds": SHORT_SECONDS}
        return render(request, "attendance/lesson.html", context)
    photo_register.save(_chosen(request, pupils), request.user)
    messages.success(request, _("The register is saved."))
    return redirect(reverse("register", query={"from": day, "to": day, "group": shift.group_id or ""}))


@takes_video
@needs(Can.CHANGE_ATTENDANCE)
@require_POST
def faces(request: AccountRequest, pk: int) -> HttpResponse:
    _shift, _day, pupils = _class(request, pk)
    return JsonResponse(photo_register.look(uploaded_image(request), [pupil.person.pk for pupil in pupils]))


def _class(request: AccountRequest, pk: int) -> tuple[Shift, date, list[Pupil]]:
    shift, which = get_object_or_404(Shift.objects.visible_to(request.user), pk=pk), DayForm(request.GET)
    if "date" in request.GET and not which.is_valid():
        raise Http404
    day = which.cleaned_data["date"] if which.is_valid() else timezone.localdate()
    people, zone = visible_people(request), timezone.get_current_timezone()
    return shift, day, photo_register.pupils(shift, day, people, zone)


def _chosen(request: AccountRequest, pupils: list[Pupil]) -> dict[Pupil, Status]:
    """A check-in or leave that came while the page was open stays, unless the teacher changed that mark."""
    chosen = {}
    for pupil in pupils:
        sent, shown = (request.POST.get(f"{field}-{pupil.person.pk}") for field in ("mark", "was"))
        if sent not in (None, *ATTENDED, Status.ABSENT, Status.EXCUSED):
            raise Refusal("invalid", _("The request is not valid. Reload the page."))
        if sent:
            chosen[pupil] = pupil.unless_found if sent == shown else Status(sent)
    return chosen
