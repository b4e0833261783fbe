from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from core.accounts import changes
from core.accounts.audit import COMMAND_LINE
from core.accounts.models import Account
from core.accounts.permissions import Role
from core.commands import SiteCommand
from core.web.links import DEFAULT_PORT, last_address


class Command(SiteCommand):
    help = "Print a link that sets an account's password and ends its lock-out"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="?", default="", help="the account; leave it out to list them")
        parser.add_argument(
            "--administrator",
            action="store_true",
            help="make it an administrator, and create it if it is new",
        )

    def handle(self, *args: Any, name: str, administrator: bool, **options: Any) -> None:
        name = Account.normalize_username(name)[:150]
        account = Account.objects.filter(username=name).first()
        if not account and not (name and administrator):
            known = ", ".join(f"{each} ({each.get_role_display()})" for each in Account.objects.all())
            raise CommandError(
                f"Name one of the accounts, or a new one with --administrator. Accounts: {known or 'none'}"
            )
        if not account:
            account = changes.add(name, Role.ADMINISTRATOR, COMMAND_LINE)
        elif administrator:
            changes.set_role(account, Role.ADMINISTRATOR, COMMAND_LINE)
        address = settings.PUBLIC_URL or last_address() or f"http://127.0.0.1:{DEFAULT_PORT}"
        self.stdout.write(address + changes.password_path(account, COMMAND_LINE))
