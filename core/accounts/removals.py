"""Removed accounts in the record of removals."""

from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

from core.accounts.models import Account
from core.backup import removals
from core.models import Site
from core.tokens import digest


@removals.kind("account", "Accounts removed again")
def removed_account(mark: str) -> bool:
    """Even the last administrator: `recover_access` makes another."""
    found = [account.pk for account in Account.objects.all() if _mark(account) == mark]
    return Account.objects.filter(pk__in=found).delete()[0] > 0


@receiver(post_delete, sender=Account)
def record_removed_account(instance: Account, **kwargs: Any) -> None:
    removed_account.record(_mark(instance))


def _mark(account: Account) -> str:
    """With the site's key, so that the name cannot be guessed from it."""
    return digest(f"{Site.load().signing_key} {account.pk} {account.username} {account.created_at}")
