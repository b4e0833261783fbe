import os
import signal
import threading
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from core.accounts.setup import first_administrator_path
from core.commands import SiteCommand
from core.jobs import embedded
from core.methods import start_method
from core.serving import overflow
from core.serving.server import Server
from core.signals import starting
from core.storage.upgrades import mark_as_running
from core.web import reach
from core.web.links import DEFAULT_PORT, is_loopback, remember_address

if TYPE_CHECKING:
    from core.serving.lan.network import Network

CHECK_SECONDS = 5
LOOPBACK, EVERYWHERE = "127.0.0.1", ("0.0.0.0", "::")


class Command(SiteCommand):
    help = "Start the site: web server, worker and scheduled tasks"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="default: %(default)s")
        parser.add_argument(
            "--lan", action="store_true", help="serve HTTPS to phones and tablets on the local network"
        )
        parser.add_argument("--host", help="where to listen; default: 127.0.0.1, or everywhere with --lan")
        parser.add_argument(
            "--no-cameras", action="store_true", help="leave the door cameras to `facesite cameras`"
        )

    def handle(
        self, *args: Any, host: str | None, port: int, lan: bool, no_cameras: bool, **options: Any
    ) -> None:
        if not 0 <= port <= 65535:
            raise CommandError("--port must be from 1 to 65535.")
        mark_as_running()
        method_lines = start_method()
        starting.send(None, cameras=not no_cameras)
        network = None
        if lan:
            from core.serving.lan.network import Network  # its cryptography costs time and memory

            network = Network(host)
        web = Server(network.host if network else host or LOOPBACK, port)
        if network:
            network.attach(web.port)
        address = reach.public_url() or _plain_address(host, web.port)
        remember_address(address)
        if not settings.REDIS_URL:
            embedded.start_worker()
        embedded.start_beat()

        stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stopping.set())
        overflow.allow()
        web.start(network.tls if network else None)
        self.say("\n".join(_announcement(address, host, method_lines, network)))
        connection.close()
        while not stopping.wait(CHECK_SECONDS):
            overflow.stop_idle()
            if network:
                network.keep_up()
                remember_address(reach.public_url())
        web.stop()
        self.say("Stopped.")
        # Jobs are rows and resume at the next start, so a long one need not hold up the exit.
        os._exit(0)

    def say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()


def _plain_address(host: str | None, port: int) -> str:
    """A site that is told to listen on one address also answers to it."""
    if not host or host in EVERYWHERE:
        host = LOOPBACK
    name = f"[{host}]" if ":" in host else host
    reach.current = reach.Reach([name])
    return f"http://{name}:{port}"


def _announcement(
    address: str, host: str | None, method_lines: list[str], network: "Network | None"
) -> Iterator[str]:
    yield f"Facesite is running at {address} (Ctrl-C stops it)"
    if network:
        yield network.directions()
    elif not settings.PUBLIC_URL:
        if host in EVERYWHERE:
            yield "It answers to no other name until you set FACESITE_URL. For phones and tablets, add --lan."
        elif not is_loopback(host or LOOPBACK):
            yield "Browsers give no camera to a page without HTTPS. For phones and tablets, add --lan."
        else:
            yield "Only this computer can reach it. For phones and tablets, add --lan."
    yield f"Data folder: {settings.DATA_DIR}"
    yield from method_lines
    if settings.REDIS_URL:
        yield "Redis is the broker: run `celery -A facesite worker` beside this."
    if path := first_administrator_path():
        yield f"\nCreate the first administrator here:\n  {address}{path}\n\n"
