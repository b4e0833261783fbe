"""The site's place on the local network: its address and its certificate."""

import io
import logging
import ssl
import threading
from ipaddress import IPv4Address
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.core.management import CommandError

from core.serving.lan import certificates, state
from core.serving.lan.addresses import own_addresses, own_name
from core.web import reach

logger = logging.getLogger(__name__)

EVERYWHERE = "0.0.0.0"


class Network:
    _context: ssl.SSLContext | None = None

    def __init__(self, host: str | None) -> None:
        if settings.PUBLIC_URL.startswith("http:"):
            raise CommandError("--lan serves HTTPS. Unset FACESITE_URL, or start it with https://.")
        try:
            self.host = str(IPv4Address(host or EVERYWHERE))
        except ValueError as error:
            raise CommandError("With --lan, --host must be an IPv4 address of this computer.") from error
        self._refreshing = threading.Lock()

    def attach(self, port: int) -> None:
        self.port = port
        try:
            self.refresh()
        except OSError as error:
            raise CommandError(f"The certificate cannot be stored in {state.folder()}: {error}") from error
        state.network = self

    def tls(self) -> ssl.SSLContext:
        assert self._context
        return self._context

    def refresh(self, replacing: str = "") -> None:
        """Look up this computer's addresses again, and renew the certificate if it needs that.

        Open connections carry on. If `replacing` is the authority's fingerprint, a new authority is made.
        """
        with self._refreshing:
            addresses = own_addresses() if self.host == EVERYWHERE else [self.host]
            names = ["127.0.0.1", f"{own_name()}.local", *addresses]
            if settings.PUBLIC_URL:
                names.append(str(urlsplit(settings.PUBLIC_URL).hostname))
            replace = bool(replacing) and replacing == self.authority.fingerprint
            renewal = certificates.renew(state.folder(), names, replace)
            self.authority: certificates.Identity = renewal.authority
            if renewal.server or not self._context:
                context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
                context.load_cert_chain(state.folder() / certificates.SERVER_FILE)
                self._context = context
            self.addresses = [address for address in addresses if address not in renewal.left_out]
            urls = [settings.PUBLIC_URL] if settings.PUBLIC_URL else list(map(self.url_of, self.addresses))
            before = state.load()
            # With no network at all there is no new address to report: the old one usually comes back.
            now = before.moved_to(urls, renewal.replaced_authority, renewal.left_out)
            reach.current = reach.Reach([*names, own_name()], now.url if urls else self.url_of("localhost"))
            if now != before:
                state.save(now)

    def keep_up(self) -> None:
        """Refresh while serving, and say so if devices now need something."""
        url, warnings = reach.public_url(), state.load().warnings()
        try:
            self.refresh()
        except OSError as error:
            logger.error("The address and certificate could not be checked: %s", error)
        if (url, warnings) != (reach.public_url(), state.load().warnings()):
            for line in state.load().warnings() or [f"Facesite is now at {reach.public_url()}"]:
                logger.warning("%s", line)

    def directions(self) -> str:
        """What `serve --lan` prints: a QR code, the addresses, and how to trust the certificate."""
        address, warnings = reach.public_url(), state.load().warnings()
        if not self.addresses:
            waiting = "This computer is not on a network yet. The address is reported when it has one."
            return "\n".join(warnings or [waiting])
        segno.make(address).terminal(qr_code := io.StringIO(), compact=True, border=2)
        others = [self.url_of(host) for host in (*self.addresses, f"{own_name()}.local")]
        return "\n".join(
            [
                qr_code.getvalue(),
                f"Also at: {', '.join(url for url in others if url != address)}",
                f"Browsers warn until they trust its certificate. How to: {address}/trust",
                f"Its SHA-256 fingerprint: {self.authority.fingerprint}",
                *warnings,
            ]
        )

    def url_of(self, host: str) -> str:
        return f"https://{host}" if self.port == 443 else f"https://{host}:{self.port}"
