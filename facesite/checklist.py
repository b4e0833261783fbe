"""The checklist on which a new site opens. Each step is ticked by what the site holds."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from attendance.models import CheckIn
from attendance.schedules.models import Shift
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.backup.models import BackupSettings
from core.models import Site
from devices.kiosks.models import Kiosk
from enrollment.people.models import Person


class Step(NamedTuple):
    title: Any
    advice: Any
    links: list[tuple[str, Any]]  # a URL's name, and its label
    is_done: Callable[[], bool]


STEPS = [
    Step(
        _("Add people"),
        _("Import the list that you already have, from a spreadsheet or another program."),
        [("import", _("Import a roster")), ("add-person", _("Add a person"))],
        lambda: Person.objects.exists(),
    ),
    Step(
        _("Enroll their faces"),
        _("Enroll each person with this device's camera, or give everyone a link for their phone."),
        [("people", _("Choose a person")), ("group-invitations", _("Enrollment links"))],
        lambda: Person.objects.recognisable().exists(),
    ),
    Step(
        _("Set up a kiosk"),
        _("A tablet or computer by the door, at which people check in."),
        [("kiosks", _("Add a kiosk"))],
        lambda: Kiosk.objects.filter(paired=True).exists(),
    ),
    Step(
        _("Set shifts or lessons"),
        _("Say who is expected when, to see who is late or absent. Hours are counted without this too."),
        [("shifts", _("Plan the shifts"))],
        lambda: Shift.objects.exists(),
    ),
    Step(
        _("Turn on backups"),
        _("Choose a folder, and a copy of everything is made there each night."),
        [("backups", _("Choose a folder"))],
        lambda: BackupSettings.objects.exclude(folder="", last_at=None).exists(),
    ),
]


def steps_left(request: AccountRequest) -> int:
    """How many steps are not done. It is 0 for anyone but an administrator, and once the list is hidden."""
    if not getattr(request.user, "can", {}).get(Can.MANAGE_SETTINGS) or Site.load().checklist_hidden:
        return 0
    return sum(not step.is_done() for step in STEPS)


def home(request: AccountRequest) -> HttpResponse:
    return redirect("checklist" if steps_left(request) and not CheckIn.objects.exists() else "today")


@needs(Can.MANAGE_SETTINGS)
def checklist(request: AccountRequest) -> HttpResponse:
    if request.method == "POST":
        Site.change(checklist_hidden=True)
        return redirect("today")
    steps = [(step, step.is_done()) for step in STEPS]
    following = next((step for step, done in steps if not done), None)
    return render(request, "checklist.html", {"steps": steps, "following": following})
