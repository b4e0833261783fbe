from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from core.accounts.audit import COMMAND_LINE
from core.api.models import ApiKey, Scope
from core.commands import SiteCommand


class Command(SiteCommand):
    help = "Make an API key with every scope, and print its secret"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="what the key is for")
        parser.add_argument("--group", action="append", default=[], help="limit it to this group; repeatable")

    def handle(self, *args: Any, name: str, group: list[str], **options: Any) -> None:
        model: Any = ApiKey.groups.field.related_model
        found = {wanted: model.find(wanted) for wanted in group}
        if missing := [wanted for wanted in found if not found[wanted]]:
            raise CommandError(f"There is no group named {missing[0]}.")
        self.stdout.write(ApiKey.make(name[:100], Scope.values, COMMAND_LINE, found.values()))
