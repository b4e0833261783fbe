"""What surrounds every page: the site's name, the menus and what needs attention."""

from typing import Any

from django.urls import reverse
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext_lazy as _

from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.models import Site
from core.web.attention import matters
from facesite.checklist import steps_left

Menu = dict[Any, list[tuple[str, Any, Can]]]  # by the heading of each group

MAIN: Menu = {
    _("Day to day"): [
        ("today", _("Today"), Can.SEE_ATTENDANCE),
        ("people", _("People"), Can.SEE_PEOPLE),
        ("to-review", _("To review"), Can.CHANGE_ATTENDANCE),
    ],
    _("Working time"): [
        ("timesheet", _("Timesheets"), Can.SEE_ATTENDANCE),
        ("shifts", _("Shifts"), Can.SEE_ATTENDANCE),
        ("leave", _("Leave"), Can.SEE_ATTENDANCE),
        ("requests", _("Requests"), Can.CHANGE_ATTENDANCE),
    ],
    _("Recognition"): [
        ("history", _("History"), Can.SEE_HISTORY),
        ("recognise", _("Recognise"), Can.RECOGNISE),
        ("lab", _("Lab"), Can.RUN_WHOLE_SITE),
    ],
    _("Setting up"): [
        ("kiosks", _("Kiosks"), Can.WATCH_SITE),
        ("cameras", _("Cameras"), Can.WATCH_SITE),
        ("settings", _("Settings"), Can.MANAGE_SETTINGS),
    ],
}
SETTINGS: Menu = {
    _("General"): [
        ("settings", _("Site"), Can.MANAGE_SETTINGS),
        ("attendance-settings", _("Attendance"), Can.MANAGE_SETTINGS),
        ("privacy-settings", _("Privacy"), Can.MANAGE_SETTINGS),
    ],
    _("Access"): [
        ("accounts", _("Accounts"), Can.MANAGE_ACCESS),
        ("api-keys", _("API keys"), Can.MANAGE_ACCESS),
        ("audit", _("Audit"), Can.MANAGE_ACCESS),
    ],
    _("Connections"): [
        ("mail-settings", _("E-mail"), Can.MANAGE_SETTINGS),
        ("webhooks", _("Webhooks"), Can.MANAGE_SETTINGS),
        ("mqtt", "MQTT", Can.MANAGE_SETTINGS),
    ],
    _("Upkeep"): [
        ("backups", _("Backups"), Can.MANAGE_SETTINGS),
        ("jobs", _("Jobs"), Can.MANAGE_SETTINGS),
    ],
    _("Recognition"): [
        ("method-settings", _("Method"), Can.MANAGE_SETTINGS),
        ("model-files", _("Model files"), Can.MANAGE_SETTINGS),
        ("threshold-settings", _("Threshold"), Can.MANAGE_SETTINGS),
    ],
}


def context(request: AccountRequest) -> dict[str, Any]:
    """Templates call what they use, so a bare page pays for none of it."""
    return {
        "site": SimpleLazyObject(Site.load),
        "main_menu": lambda: _groups(request, MAIN),
        "settings_menu": lambda: _groups(request, SETTINGS),
        "steps_left": lambda: steps_left(request),
        "attention": SimpleLazyObject(lambda: _attention(request)),
    }


def _attention(request: AccountRequest) -> dict[str, Any]:
    found = matters(request) if request.user.is_authenticated else []
    return {"count": sum(one.count for one in found), "urgent": [one for one in found if one.urgent]}


def _groups(request: AccountRequest, menu: Menu) -> list[tuple[str, list[dict[str, Any]]]]:
    can = getattr(request.user, "can", {})
    groups: list[tuple[str, list[dict[str, Any]]]] = [
        (heading, [{"url": reverse(name), "label": label} for name, label, needed in rows if can.get(needed)])
        for heading, rows in menu.items()
    ]
    inside = [link for _heading, links in groups for link in links if request.path.startswith(link["url"])]
    if inside:
        max(inside, key=lambda link: len(link["url"]))["current"] = True
    return [group for group in groups if group[1]]
