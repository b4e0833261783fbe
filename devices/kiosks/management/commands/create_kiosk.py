from argparse import ArgumentParser
from itertools import chain, count
from typing import Any

from attendance.models import Mode
from core.accounts import audit
from core.commands import SiteCommand
from devices.kiosks.models import Kiosk


class Command(SiteCommand):
    help = "Make a kiosk, and print its secret"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="where it stands")
        parser.add_argument("--mode", choices=Mode.values, default="both", help="default: both")

    def handle(self, *args: Any, name: str, mode: str, **options: Any) -> None:
        taken = Kiosk.names()
        numbered = (f"{name[:90]} {number}" for number in count(2))
        free = next(one for one in chain([name[:100]], numbered) if one.casefold() not in taken)
        if free != name[:100]:
            self.stderr.write(f"Another kiosk has this name, so this one is called {free}.")
        kiosk, token = Kiosk.issue(name=free, mode=mode, paired=True)
        audit.record(audit.COMMAND_LINE, audit.Action.CHANGED_KIOSK, detail=f"added {kiosk}")
        self.stdout.write(token)
