import signal
import threading
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from core.commands import SiteCommand
from core.jobs.queue import nudge
from core.storage.upgrades import mark_as_running
from devices.cameras.models import Camera


class Command(SiteCommand):
    help = "Run door cameras apart from the web server"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("names", nargs="*", metavar="NAME", help="only these; default: any that is free")

    def handle(self, *args: Any, names: list[str], **options: Any) -> None:
        from devices.cameras.runner import Runner  # slow to import, and `facesite help` loads every command

        if unknown := set(names) - set(Camera.objects.values_list("name", flat=True)):
            raise CommandError(f"No camera is called {', '.join(sorted(unknown))}. See the Cameras page.")
        mark_as_running()
        stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stopping.set())
        self.stdout.write("Running the cameras that no other process has claimed (Ctrl-C stops it)")
        self.stdout.flush()
        # Without Redis no message reaches the worker. Its sweep finds the jobs.
        Runner(names, nudge if settings.REDIS_URL else lambda: None).run(stopping.wait)
