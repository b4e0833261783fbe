import os
import signal
import threading
from argparse import ArgumentParser
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from facesite import server
from facesite.accounts.setup import first_administrator_path
from facesite.commands import SiteCommand
from facesite.jobs import embedded
from facesite.methods import chosen_method, has_model_files
from facesite.signals import starting
from vision.methods import NEURAL_METHOD

if TYPE_CHECKING:
    from facesite.lan.network import Network

NETWORK_CHECK_SECONDS = 5


class Command(SiteCommand):
    help = "Start the site: web server, worker and scheduled tasks"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")
        parser.add_argument(
            "--lan", action="store_true", help="serve HTTPS to phones and tablets on the local network"
        )
        parser.add_argument("--host", help="where to listen; default: 127.0.0.1, or everywhere with --lan")

    def handle(self, *args: Any, host: str | None, port: int, lan: bool, **options: Any) -> None:
        if not 0 <= port <= 65535:
            raise CommandError("--port must be from 1 to 65535.")
        method = chosen_method().name
        starting.send(None)
        network = None
        if lan:
            from facesite.lan.network import Network  # its cryptography costs time and memory

            network = Network(host)
        web = server.listen(network.host if network else host or "127.0.0.1", port)
        if network:
            network.attach(web)
        if not settings.REDIS_URL:
            embedded.start_worker()
        embedded.start_beat()

        stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stopping.set())
        threading.Thread(target=web.serve, name="web", daemon=True).start()
        self.announce(settings.PUBLIC_URL or f"http://127.0.0.1:{web.bind_addr[1]}", method, network)
        connection.close()
        while not stopping.wait(NETWORK_CHECK_SECONDS):
            if network:
                network.keep_up()
        web.stop()
        self.say("Stopped.")
        # Jobs are rows and resume at the next start, so a long one need not hold up the exit.
        os._exit(0)

    def announce(self, address: str, method: str, network: "Network | None") -> None:
        self.say(f"Facesite is running at {address} (Ctrl-C stops it)")
        if network:
            self.say(network.directions())
        elif not settings.PUBLIC_URL:
            self.say("Only this computer can reach it. For phones and tablets, add --lan.")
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
