"""A person's leave, everyone's days this year, and the kinds of leave."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from attendance.pages.leave_form import LeaveForm
from attendance.reports import leave_year
from attendance.reports.sheets import Detail
from attendance.schedules import leave
from attendance.schedules.models import LeaveKind
from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.web.forms import id_in, showing_refusals
from core.web.paging import paginate
from enrollment.people.filters import PeopleFilter, visible_people

PEOPLE_PER_PAGE = 20  # a whole year is worked out for each


class OperatorsLeaveForm(LeaveForm):
    kind = forms.ModelChoiceField(
        LeaveKind.objects.filter(offered=True),
        label=_("Kind of leave"),
        required=False,
        initial=lambda: LeaveKind.objects.filter(offered=True).first(),
        empty_label=_("Excused, without taking leave"),
    )


class KindForm(forms.ModelForm):
    class Meta:
        model = LeaveKind
        fields = ["name", "paid", "offered"]


@needs(Can.CHANGE_ATTENDANCE)
def of_person(request: AccountRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(visible_people(request), pk=pk)
    if unwanted := id_in(request.POST.get("remove", "")):
        leave.remove(get_object_or_404(person.excuses, pk=unwanted), request.user)
        return redirect(request.path)
    form = OperatorsLeaveForm(person, request.POST or None)
    with showing_refusals(form):
        if form.is_valid():
            leave.give(form.excuse, request.user)
            return redirect(request.path)
    page = paginate(request, person.excuses.select_related("kind", "shift").order_by("-first", "-id"))
    context = {"form": form, "person": person, "page": page, "year": leave_year.of_person(person)}
    return render(request, "attendance/leave.html", context)


@needs(Can.SEE_ATTENDANCE)
def overview(request: AccountRequest) -> HttpResponse:
    filters, year = PeopleFilter(request.GET, request=request), leave_year.so_far()
    page = paginate(request, year.relevant(filters.qs), PEOPLE_PER_PAGE)
    kinds, rows = leave_year.table(year.sheets(page.rows, Detail.DAYS_OF_LEAVE))
    context = {"form": filters.form, "page": page, "kinds": kinds, "rows": rows, "today": year.last}
    return render(request, "attendance/leave_overview.html", context)


@needs(Can.MANAGE_SETTINGS)
def kinds(request: AccountRequest, pk: int | None = None) -> HttpResponse:
    kind = None if pk is None else get_object_or_404(LeaveKind, pk=pk)
    form = KindForm(request.POST or None, instance=kind)
    if form.is_valid():
        audit.record(request.user, audit.Action.CHANGED_SETTINGS, detail=f"kind of leave {form.save().pk}")
        messages.success(request, _("Saved."))
        return redirect("leave-kinds")
    context = {"form": form, "kind": kind, "kinds": LeaveKind.objects.all()}
    return render(request, "attendance/leave_kinds.html", context)
