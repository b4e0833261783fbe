import os
import signal
import threading
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import connection

from facesite import server
from facesite.accounts.setup import first_administrator_path
from facesite.commands import SiteCommand
from facesite.jobs import embedded
from facesite.methods import chosen_method, has_model_files
from facesite.signals import starting
from vision.methods import NEURAL_METHOD


class Command(SiteCommand):
    help = "Start the site: web server, worker and scheduled tasks"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")
        parser.add_argument(
            "--host", default="127.0.0.1", help="where to listen, behind a proxy on another machine"
        )

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        method = chosen_method().name
        starting.send(None)
        web = server.listen(host, port)
        if not settings.REDIS_URL:
            embedded.start_worker()
        embedded.start_beat()
        self.announce(settings.PUBLIC_URL or f"http://127.0.0.1:{web.bind_addr[1]}", method)
        connection.close()

        stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stopping.set())
        threading.Thread(target=web.serve, name="web", daemon=True).start()
        stopping.wait()
        web.stop()
        self.say("Stopped.")
        # Jobs are rows and resume at the next start, so a long one need not hold up the exit.
        os._exit(0)

    def announce(self, address: str, method: str) -> None:
        self.say(f"Facesite is running at {address} (Ctrl-C stops it)")
        self.say(f"Data folder: {settings.DATA_DIR}")
        self.say(f"Method: {method}")
        if method != NEURAL_METHOD and not has_model_files():
            self.say(
                "The model files could not be had from the hub or FACESITE_MODELS_DIR, "
                f"so this site uses {method}, which misses more faces. Install them later under Settings."
            )
        if settings.REDIS_URL:
            self.say("Redis is the broker: run `celery -A facesite worker` beside this.")
        if path := first_administrator_path():
            self.say(f"\nCreate the first administrator here:\n  {address}{path}\n")

    def say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()
