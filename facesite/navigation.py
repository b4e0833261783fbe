"""What surrounds every page: the site's name, the menus and the notices."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext_lazy as _

from core.accounts.models import Role
from core.models import Site
from core.signals import collect_notices

Menu = list[tuple[str, Any, Role]]

MAIN: Menu = [
    ("today", _("Today"), Role.VIEWER),
    ("timesheet", _("Timesheets"), Role.VIEWER),
    ("people", _("People"), Role.VIEWER),
    ("history", _("History"), Role.VIEWER),
    ("recognise", _("Recognise"), Role.OPERATOR),
    ("kiosks", _("Kiosks"), Role.OPERATOR),
    ("lab", _("Lab"), Role.OPERATOR),
    ("settings", _("Settings"), Role.ADMINISTRATOR),
]
SETTINGS: Menu = [
    (name, label, Role.ADMINISTRATOR)
    for name, label in [
        ("settings", _("Site")),
        ("method-settings", _("Method")),
        ("threshold-settings", _("Threshold")),
        ("attendance-settings", _("Attendance")),
        ("privacy-settings", _("Privacy")),
        ("accounts", _("Accounts")),
        ("api-keys", _("API keys")),
        ("webhooks", _("Webhooks")),
        ("backups", _("Backups")),
        ("jobs", _("Jobs")),
        ("audit", _("Audit")),
    ]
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
    own_role = getattr(request.user, "role", 0)
    links = [{"url": reverse(name), "label": label} for name, label, role in menu if own_role >= role]
    inside = [link for link in links if request.path.startswith(link["url"])]
    if inside:
        max(inside, key=lambda link: len(link["url"]))["current"] = True
    return links
