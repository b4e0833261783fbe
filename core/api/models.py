from collections.abc import Collection
from typing import Any

from django.db import models, transaction
from django.utils.translation import gettext_lazy as _

from core.accounts import audit
from core.accounts.limits import Caller
from core.models import Secret


class Scope(models.TextChoices):
    READ_PEOPLE = "people:read", _("Read people and groups")
    WRITE_PEOPLE = "people:write", _("Add and change people, groups, captures and invitations")
    ERASE_PEOPLE = "people:erase", _("Erase people and withdraw their consent")
    IDENTIFY = "identify", _("Identify and verify faces")
    READ_HISTORY = "history:read", _("Read the recognition history")
    READ_ATTENDANCE = "attendance:read", _("Read check-ins, timesheets, the register, shifts and pay rules")
    WRITE_ATTENDANCE = "attendance:write", _("Add check-ins and places, and change shifts and pay rules")


class ApiKey(Secret, Caller):
    name = models.CharField(_("name"), max_length=100)
    scopes = models.JSONField(_("scopes"), default=list)

    def __str__(self) -> str:
        return f"key {self.name}"

    @classmethod
    @transaction.atomic
    def make(cls, name: str, scopes: list[str], actor: object, groups: Collection[Any] = ()) -> str:
        """The secret of a new key."""
        key, token = cls.issue(name=name, scopes=scopes)
        audit.record(actor, audit.Action.CHANGED_KEY, detail=f"made {key}")
        if groups:
            key.limit_to(groups)
            audit.record(actor, audit.Action.CHANGED_KEY, detail=f"{key} is {key.describe_limit()}")
        return token
