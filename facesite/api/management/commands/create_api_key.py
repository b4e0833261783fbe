from argparse import ArgumentParser
from typing import Any

from facesite.accounts import audit
from facesite.api.models import ApiKey, Scope
from facesite.commands import SiteCommand


class Command(SiteCommand):
    help = "Make an API key with every scope, and print its secret"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="what the key is for")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        key, token = ApiKey.issue(name=name[:100], scopes=Scope.values)
        audit.record("command line", audit.Action.CHANGED_KEY, detail=f"made {key}")
        self.stdout.write(token)
