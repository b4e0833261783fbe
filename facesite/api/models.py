from django.db import models
from django.utils.translation import gettext_lazy as _

from facesite.models import Secret


class Scope(models.TextChoices):
    READ_PEOPLE = "people:read", _("Read people and groups")
    WRITE_PEOPLE = "people:write", _("Add and change people, groups, captures and invitations")
    ERASE_PEOPLE = "people:erase", _("Erase people")
    IDENTIFY = "identify", _("Identify and verify faces")
    READ_HISTORY = "history:read", _("Read the recognition history")
    READ_ATTENDANCE = "attendance:read", _("Read check-ins and timesheets")
    WRITE_ATTENDANCE = "attendance:write", _("Add check-ins")


class ApiKey(Secret):
    name = models.CharField(_("name"), max_length=100)
    scopes = models.JSONField(_("scopes"), default=list)

    def __str__(self) -> str:
        return f"key {self.name}"
