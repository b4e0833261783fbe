"""Accounts and keys can be limited to groups. They then see only the members of those groups."""

from collections.abc import Iterable
from typing import Any

from django.db import models, transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from core.web.errors import Refusal


class Caller(models.Model):
    """An account or a key."""

    # An empty `groups` cannot mean "no limit": deleting a teacher's last class would show them everyone.
    limited = models.BooleanField(default=False)
    groups = models.ManyToManyField("enrollment.Group", "+", blank=True, verbose_name=_("only these groups"))

    class Meta:
        abstract = True

    @transaction.atomic
    def limit_to(self, groups: Iterable[Any] | None) -> None:
        """Limit the caller to these groups. With None, remove the limit."""
        self.limited = groups is not None
        self.save(update_fields=["limited"])
        self.groups.set(groups or ())

    def describe_limit(self) -> str:
        """The limit in words, for an audit entry."""
        ids = sorted(self.groups.values_list("pk", flat=True))
        return f"limited to groups {ids}" if self.limited else "not limited"


def is_limited(caller: object) -> bool:
    return isinstance(caller, Caller) and caller.limited


def require_unlimited(actor: object) -> None:
    """Refuse a limited caller. For changes that affect the whole site, such as adding a group."""
    if is_limited(actor):
        detail = gettext("An account or key that is limited to groups cannot do this.")
        raise Refusal("permission_denied", detail, 403)
