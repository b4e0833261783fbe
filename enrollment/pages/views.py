"""The operator's pages about people."""

from django.db import transaction
from django.db.models import Count, QuerySet
from django.db.models.functions import Abs
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.web.paging import paginate
from enrollment import captures
from enrollment.guided.words import pose_name
from enrollment.models import BUSY_STATES, Capture, State
from enrollment.pages import decisions
from enrollment.pages.forms import PersonForm
from enrollment.people import changes
from enrollment.people.filters import PeopleListFilter, visible_people
from enrollment.people.models import Person
from enrollment.people.registry import personal_data
from vision.faces import POSES


@needs(Can.SEE_PEOPLE)
def people_list(request: HttpRequest) -> HttpResponse:
    filters = PeopleListFilter(request.GET, request=request)
    found = filters.qs
    page = paginate(request, found.with_groups())
    live = Capture.objects.filter(person__in=page.rows, state=State.LIVE).order_by()
    poses = dict(live.values_list("person").annotate(Count("pose", distinct=True)))
    for row in page.rows:
        row.poses = poses.get(row.pk, 0)
    return render(request, "people/list.html", {"form": filters.form, "page": page, "count": found.count()})


@needs(Can.SEE_PEOPLE)
def person_page(request: AccountRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(visible_people(request).with_groups(), pk=pk)
    own = list(person.captures.all())
    best = {c.pose: c for c in sorted(own, key=lambda c: c.quality or 0) if c.live}
    states = {capture.state for capture in own}
    context = {
        "person": person,
        "poses": [(pose_name(pose), best.get(pose)) for pose in POSES],
        "filled": len(best),
        "cards": [
            data.card for data in personal_data()[::-1] if data.card and request.user.can[data.card_needs]
        ],
        "captures": own[::-1],
        "has_rejections": State.REJECTED in states,
        "busy": not states.isdisjoint(BUSY_STATES),
    }
    if request.user.can[Can.CHANGE_PEOPLE]:
        context |= decisions.to_decide(request, person, own)
    return render(request, "people/person.html", context)


@needs(Can.CHANGE_PEOPLE)
def edit_person(request: AccountRequest, pk: int | None = None) -> HttpResponse:
    person = None if pk is None else get_object_or_404(visible_people(request), pk=pk)
    form = PersonForm(request.user, request.POST or None, instance=person)
    if form.is_bound:
        with transaction.atomic():
            if person:
                Person.objects.require(person.pk)
            if form.is_valid():
                saved = form.save()
                action = audit.Action.CHANGED_PERSON if person else audit.Action.ADDED_PERSON
                audit.record(request.user, action, saved.pk, ", ".join(form.changed_data) if person else "")
                return redirect("enroll", saved.pk) if "enroll" in request.POST else redirect(saved)
    return render(request, "people/form.html", {"form": form, "person": person})


@needs(Can.CHANGE_PEOPLE)
@require_POST
def set_active(request: AccountRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(visible_people(request), pk=pk)
    changes.set_active(person, "activate" in request.POST, request.user)
    return redirect(person)


@needs(Can.SEE_FACES)
def capture_image(request: HttpRequest, pk: int) -> HttpResponse:
    return _first_crop(_captures(request).filter(pk=pk))


@needs(Can.SEE_FACES)
def portrait(request: HttpRequest, pk: int) -> HttpResponse:
    return _first_crop(
        _captures(request).filter(person=pk, state=State.LIVE).order_by(Abs("yaw"), "-quality")
    )


def _first_crop(found: QuerySet[Capture]) -> HttpResponse:
    if not (crop := found.values_list("crop", flat=True).first()):
        raise Http404
    return HttpResponse(crop, content_type="image/jpeg")


@needs(Can.CHANGE_PEOPLE)
@require_POST
def delete_capture(request: AccountRequest, pk: int) -> HttpResponse:
    capture = get_object_or_404(_captures(request).select_related("person"), pk=pk)
    captures.remove(capture, request.user)
    return redirect(capture.person)


def _captures(request: HttpRequest) -> QuerySet[Capture]:
    return Capture.objects.filter(person__in=visible_people(request))
