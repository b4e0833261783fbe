"""What surrounds every page: the site's name, the menus and the notices."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext_lazy as _

from core.accounts.permissions import Can
from core.models import Site
from core.signals import collect_notices

Menu = list[tuple[str, Any, Can]]

MAIN: Menu = [
    ("today", _("Today"), Can.SEE_ATTENDANCE),
    ("timesheet", _("Timesheets"), Can.SEE_ATTENDANCE),
    ("to-review", _("To review"), Can.CHANGE_ATTENDANCE),
    ("shifts", _("Shifts"), Can.SEE_ATTENDANCE),
    ("people", _("People"), Can.SEE_PEOPLE),
    ("history", _("History"), Can.SEE_HISTORY),
    ("recognise", _("Recognise"), Can.RECOGNISE),
    ("kiosks", _("Kiosks"), Can.WATCH_SITE),
    ("lab", _("Lab"), Can.RECOGNISE),
    ("settings", _("Settings"), Can.MANAGE_SETTINGS),
]
SETTINGS: Menu = [
    ("settings", _("Site"), Can.MANAGE_SETTINGS),
    ("method-settings", _("Method"), Can.MANAGE_SETTINGS),
    ("model-files", _("Model files"), Can.MANAGE_SETTINGS),
    ("threshold-settings", _("Threshold"), Can.MANAGE_SETTINGS),
    ("attendance-settings", _("Attendance"), Can.MANAGE_SETTINGS),
    ("privacy-settings", _("Privacy"), Can.MANAGE_SETTINGS),
    ("accounts", _("Accounts"), Can.MANAGE_ACCESS),
    ("api-keys", _("API keys"), Can.MANAGE_ACCESS),
    ("webhooks", _("Webhooks"), Can.MANAGE_SETTINGS),
    ("backups", _("Backups"), Can.MANAGE_SETTINGS),
    ("jobs", _("Jobs"), Can.MANAGE_SETTINGS),
    ("audit", _("Audit"), Can.MANAGE_ACCESS),
]


def context(request: HttpRequest) -> dict[str, Any]:
    """Templates call what they use, so a bare page pays for none of it."""
    return {
        "site": SimpleLazyObject(Site.load),
        "main_menu": lambda: _links(request, MAIN),
        "settings_menu": lambda: _links(request, SETTINGS),
        "notices": lambda: [notice for _, notice in collect_notices.send(None, request=request) if notice],
    }


def _links(request: HttpRequest, menu: Menu) -> list[dict[str, Any]]:
    can = getattr(request.user, "can", {})
    links = [{"url": reverse(name), "label": label} for name, label, needed in menu if can.get(needed)]
    inside = [link for link in links if request.path.startswith(link["url"])]
    if inside:
        max(inside, key=lambda link: len(link["url"]))["current"] = True
    return links
