from datetime import timedelta

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import make_password
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.accounts.limits import Caller
from core.accounts.permissions import GRANTS, WITHIN_GROUPS, Can, Role
from core.models import OneUseLink


class AccountManager(BaseUserManager["Account"]):
    def get_by_natural_key(self, username: str | None) -> "Account":
        return self.get(username=Account.normalize_username(username or ""))

    def create_superuser(self, username: str, password: str | None) -> "Account":
        """For Django's `createsuperuser`."""
        name = Account.normalize_username(username)
        return self.create(username=name, role=Role.ADMINISTRATOR, password=make_password(password))


class Account(AbstractBaseUser, Caller):
    username = models.CharField(_("account name"), max_length=150, unique=True)
    role = models.SmallIntegerField(_("role"), choices=Role)
    created_at = models.DateTimeField(default=timezone.now, null=True, editable=False)  # 0.1.0 kept none

    objects = AccountManager()

    USERNAME_FIELD = "username"

    @classmethod
    def normalize_username(cls, username: str) -> str:
        return super().normalize_username(username).strip().casefold()

    @property
    def can(self) -> dict[Can, bool]:
        """`user.can[Can.SEE_FACES]`, or in a template `user.can.see_faces`."""
        granted = GRANTS[self.role] & WITHIN_GROUPS if self.limited else GRANTS[self.role]
        return {permission: permission in granted for permission in Can}


class SetupLink(OneUseLink):
    lifetime = timedelta(days=7)

    def __str__(self) -> str:
        return "set-up link"


class PasswordLink(OneUseLink):
    """An invitation, or the way back in for someone who has lost their password."""

    lifetime = timedelta(days=7)

    account = models.ForeignKey(Account, models.CASCADE, related_name="password_links")
    made_by = models.ForeignKey(Account, models.CASCADE, null=True, related_name="made_links")

    def __str__(self) -> str:
        return f"password link {self.pk}"


class AuditEntry(models.Model):
    """Holds a person's id and never their name, so that it can outlive their erasure."""

    at = models.DateTimeField(default=timezone.now)
    actor = models.CharField(max_length=200)
    action = models.CharField(max_length=40)
    person_id = models.BigIntegerField(null=True, db_index=True)
    detail = models.CharField(max_length=200, blank=True)

    def __str__(self) -> str:
        return f"{self.actor}: {self.action}"
