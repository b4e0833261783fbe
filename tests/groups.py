from django.test import Client

from core.accounts.models import Account
from core.accounts.permissions import Role
from core.api.models import ApiKey, Scope
from enrollment.people import memberships
from enrollment.people.models import Group


def group_of(name, *people, since=None):
    """The group of this name, with these people in it from `since`, or from now."""
    group = Group.named(name)
    memberships.join([(person.pk, group.pk) for person in people], since)
    return group


def limited_account(*groups, role=Role.OPERATOR):
    """A client that is logged in to an account which is limited to these groups."""
    account = Account.objects.create(username=f"limited {role.name.lower()}", role=role)
    account.limit_to(groups)
    (client := Client()).force_login(account, "django.contrib.auth.backends.ModelBackend")
    return client


def limited_key(*groups):
    """A client with a key of every scope, which is limited to these groups."""
    secret = ApiKey.make("limited", Scope.values, "a test", groups)
    return Client(headers={"Authorization": f"Bearer {secret}", "X-Api-Key": secret})
