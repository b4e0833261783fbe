from argparse import ArgumentParser
from typing import Any

from core.accounts.audit import COMMAND_LINE
from core.api.models import ApiKey, Scope
from core.commands import SiteCommand


class Command(SiteCommand):
    help = "Make an API key with every scope, and print its secret"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="what the key is for")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        self.stdout.write(ApiKey.make(name[:100], Scope.values, COMMAND_LINE))
