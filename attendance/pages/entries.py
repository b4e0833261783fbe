"""Listing, adding, correcting and voiding entries."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from attendance import check_ins
from attendance.models import AttendanceSettings, CheckIn
from attendance.pages.entry_forms import AddForm, CompleteForm, CorrectForm, ReasonForm
from attendance.pages.filters import EntryFilter
from attendance.reports import misfits
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.web.forms import Ticked
from core.web.paging import Page, paginate
from enrollment.people.filters import PeopleFilter, visible_people, visible_rows


@needs(Can.SEE_ATTENDANCE)
def entries(request: HttpRequest) -> HttpResponse:
    filters = EntryFilter(request)
    page = page_of(request, filters.qs)
    context = {"form": filters.form, "page": page, "person": filters.asked.get("person")}
    return render(request, "attendance/entries.html", context)


@needs(Can.SEE_ATTENDANCE)
def incomplete(request: HttpRequest) -> HttpResponse:
    filters, settings = EntryFilter(request), AttendanceSettings.load()
    # Without this subquery, a filter by dates makes the database read every entry between them.
    found = filters.qs.filter(pk__in=CheckIn.objects.incomplete(settings.longest_stay))
    page = page_of(request, found if settings.people_check_out else found.none())
    context = {
        "form": filters.form,
        "page": page,
        "settings": settings,
        "person": filters.asked.get("person"),
    }
    if settings.people_check_out:
        zone = timezone.get_current_timezone()
        context["misfits"], context["unsearched"] = misfits.latest(filters.qs, settings.longest_stay, zone)
    return render(request, "attendance/incomplete.html", context)


@needs(Can.CHANGE_ATTENDANCE)
@require_POST
def accept(request: AccountRequest) -> HttpResponse:
    for entry in _chosen(request, ticked=request.POST.getlist("entry")):
        misfits.accept(entry, request.user)
    return redirect(_back(request, "incomplete-entries"))


@needs(Can.CHANGE_ATTENDANCE)
def add(request: AccountRequest) -> HttpResponse:
    choice = PeopleFilter(request.GET, request=request)
    form = AddForm(
        visible_people(request),
        request.POST or None,
        initial={"date": timezone.localdate()} | request.GET.dict(),
    )
    if form.is_valid():
        asked = form.cleaned_data
        entry = asked["direction"], form.at, asked["reason"], request.user, asked.get("place")
        return _saved(request, check_ins.add_for_many(asked["people"], *entry), "entries")
    offered = choice.qs
    if not (person := choice.asked.get("person")) and not choice.asked.get("q"):
        offered = offered.filter(deactivated_at=None)
    ticked = {str(person.pk)} if person else set(request.POST.getlist("people"))
    rows = offered.values_list("pk", "name", "reference")
    people = [(str(pk), name, reference, str(pk) in ticked) for pk, name, reference in rows]
    return render(request, "attendance/add.html", {"choice": choice.form, "form": form, "people": people})


@needs(Can.CHANGE_ATTENDANCE)
def change(request: AccountRequest) -> HttpResponse:
    if not (chosen := _chosen(request)):
        return redirect(_back(request, "entries"))
    voiding = "void" in request.POST
    form = CorrectForm(chosen, None if voiding else request.POST or None)
    void_form = ReasonForm(request.POST if voiding else None, prefix="void")
    with transaction.atomic():
        if form.is_valid():
            for entry, direction, at in form.changes:
                check_ins.correct(entry, direction, at, form.cleaned_data["reason"], request.user)
            return _saved(request, len(form.changes), "entries")
        if void_form.is_valid():
            for entry in chosen:
                check_ins.void(entry, void_form.cleaned_data["reason"], request.user)
            return _saved(request, len(chosen), "entries")
    return render(
        request, "attendance/change.html", {"entries": chosen, "form": form, "void_form": void_form}
    )


@needs(Can.CHANGE_ATTENDANCE)
def complete(request: AccountRequest) -> HttpResponse:
    longest = AttendanceSettings.load().longest_stay
    if not (chosen := _chosen(request, CheckIn.objects.incomplete(longest))):
        return redirect(_back(request, "incomplete-entries"))
    form = CompleteForm(chosen, longest, request.POST or None)
    if form.is_valid():
        with transaction.atomic():
            for person, direction, at in form.additions:
                check_ins.add(person, direction, at, form.cleaned_data["reason"], request.user)
        return _saved(request, len(form.additions), "incomplete-entries")
    return render(request, "attendance/complete.html", {"entries": chosen, "form": form})


def page_of(request: HttpRequest, found: QuerySet[CheckIn]) -> Page:
    """Newest first, with the rows that `entry_table.html` shows."""
    page = paginate(request, found.order_by("-at", "-id"))
    prefetch_related_objects(page.rows, "person", "replaces", "device", "place")
    return page


def _chosen(
    request: HttpRequest, among: QuerySet[CheckIn] | None = None, ticked: list[str] | None = None
) -> list[CheckIn]:
    """The ticked entries, sorted by person's id, since people must be locked in that order."""
    errors = {
        "required": _("Tick at least one entry first."),
        "invalid_choice": _("An entry has been changed meanwhile. Choose again."),
    }
    offered = visible_rows(request, CheckIn.objects.valid() if among is None else among)
    field = Ticked(offered, error_messages=errors)
    try:
        return list(
            field.clean(ticked or request.GET.getlist("entry"))
            .select_related("person")
            .order_by("person_id", "at")
        )
    except forms.ValidationError as error:
        messages.warning(request, error.messages[0])
        return []


def _back(request: HttpRequest, page: str) -> str:
    """The list that they came from, with its filters."""
    query = request.GET.copy()
    query.pop("entry", None)
    if query.pop("incomplete", None):
        page = "incomplete-entries"
    return reverse(page, query=query)


def _saved(request: HttpRequest, count: int, page: str) -> HttpResponse:
    if count:
        messages.success(request, ngettext("Saved %d entry.", "Saved %d entries.", count) % count)
    else:
        messages.info(request, _("Nothing was added: these entries are already there."))
    return redirect(_back(request, page))
