"""Changes to accounts. None of them can leave a site without an administrator."""

from collections.abc import Collection
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from core.accounts import audit
from core.accounts.models import Account, PasswordLink
from core.accounts.permissions import Role
from core.web.errors import Refusal


@transaction.atomic
def add(username: str, role: Role, actor: object, groups: Collection[Any] = ()) -> Account:
    """The account cannot log in until a password link has been used."""
    account = Account.objects.create(username=username, role=role, password=make_password(None))
    _record(actor, f"invited {account} as {role.name.lower()}")
    if groups:
        account.limit_to(groups)
        _record(actor, f"{account} is {account.describe_limit()}")
    return account


@transaction.atomic
def password_path(account: Account, actor: object) -> str:
    """The path of a new link that sets the account's password. It takes the place of earlier ones."""
    account.password_links.all().delete()
    _record(actor, f"made a password link for {account}")
    token = PasswordLink.issue(account=account, made_by=actor if isinstance(actor, Account) else None)[1]
    return reverse("set-password", args=[token])


@transaction.atomic
def save_password(account: Account) -> None:
    """Write only the password, since an administrator may be changing the role at this moment."""
    Account.objects.filter(pk=account.pk).update(password=account.password)
    account.password_links.all().delete()
    _record(account, "set their password")


@transaction.atomic
def set_role(account: Account, role: Role, actor: object) -> None:
    if role == Role.ADMINISTRATOR:
        Account.objects.select_for_update().get(pk=account.pk).limit_to(None)
    else:
        _require_another_administrator(account)
        account.made_links.all().delete()
    Account.objects.filter(pk=account.pk).update(role=role)
    _record(actor, f"made {account} {role.name.lower()}")


@transaction.atomic
def remove(account: Account, actor: object) -> None:
    _require_another_administrator(account)
    _record(actor, f"removed {account}")
    account.delete()


def _require_another_administrator(leaving: Account) -> None:
    """Refuse if `leaving` is the only administrator who can log in.

    The rows are locked, so that two administrators cannot remove each other at the same moment.
    """
    administrators = Account.objects.select_for_update().filter(role=Role.ADMINISTRATOR).order_by("pk")
    if [account for account in administrators if account.has_usable_password()] == [leaving]:
        detail = _("This is the only administrator who can log in. Make another one first.")
        raise Refusal("last_administrator", detail, 409)


def _record(actor: object, detail: str) -> None:
    audit.record(actor, audit.Action.CHANGED_ACCOUNT, detail=detail)
