"""The named permissions, and which role has which. Nothing else compares roles."""

from enum import StrEnum, auto

from django.db import models
from django.utils.translation import gettext_lazy as _


class Role(models.IntegerChoices):
    VIEWER = 1, _("Viewer")
    OPERATOR = 2, _("Operator")
    ADMINISTRATOR = 3, _("Administrator")


class Can(StrEnum):
    SEE_PEOPLE = auto()
    SEE_ATTENDANCE = auto()
    SEE_HISTORY = auto()
    SEE_FACES = auto()
    CHANGE_PEOPLE = auto()  # also enroll, import, withdraw and export them, and give them PINs
    CHANGE_ATTENDANCE = auto()
    RECOGNISE = auto()  # the Recognise page, and correcting the history
    WATCH_SITE = auto()  # the state of devices, jobs and the server's address
    RUN_WHOLE_SITE = auto()  # what concerns everyone: imports, the list of groups, public holidays, the Lab
    ERASE_PEOPLE = auto()
    REOPEN_PERIODS = auto()
    MANAGE_DEVICES = auto()
    MANAGE_ACCESS = auto()  # accounts, keys and the audit
    MANAGE_SETTINGS = auto()


_READING = {Can.SEE_PEOPLE, Can.SEE_ATTENDANCE, Can.SEE_HISTORY}
_OPERATING = {Can.SEE_FACES, Can.CHANGE_PEOPLE, Can.CHANGE_ATTENDANCE, Can.RECOGNISE}
# An account that is limited to groups has at most these.
WITHIN_GROUPS = _READING | _OPERATING
GRANTS: dict[int, set[Can]] = {
    Role.VIEWER: _READING,
    Role.OPERATOR: WITHIN_GROUPS | {Can.WATCH_SITE, Can.RUN_WHOLE_SITE},
    Role.ADMINISTRATOR: set(Can),
}
