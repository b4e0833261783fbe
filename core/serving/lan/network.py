"""The site's place on the local network: its address, its certificate, and the settings that follow."""

import io
import logging
import ssl
from functools import partial
from ipaddress import IPv4Address
from urllib.parse import urlsplit

import segno
from cheroot.wsgi import Server
from django.conf import settings
from django.core.management import CommandError

from core.serving.lan import certificates, state
from core.serving.lan.addresses import own_addresses, own_name
from core.serving.lan.tls import Connection

logger = logging.getLogger(__name__)

EVERYWHERE = "0.0.0.0"


class Network:
    """Make it before the web application is loaded, which reads the settings that it changes."""

    context: ssl.SSLContext | None = None

    def __init__(self, host: str | None) -> None:
        if settings.PUBLIC_URL.startswith("http:"):
            raise CommandError("--lan serves HTTPS. Unset FACESITE_URL, or start it with https://.")
        try:
            self.host = str(IPv4Address(host or EVERYWHERE))
        except ValueError as error:
            raise CommandError("With --lan, --host must be an IPv4 address of this computer.") from error
        self.fixed_url = settings.PUBLIC_URL
        self.fixed_hosts = list(settings.ALLOWED_HOSTS)
        settings.MIDDLEWARE = ["core.serving.lan.tls.https_only", *settings.MIDDLEWARE]
        settings.SESSION_COOKIE_SECURE = settings.CSRF_COOKIE_SECURE = True
        settings.SECURE_SSL_REDIRECT = False
        settings.SECURE_PROXY_SSL_HEADER = None  # there is no proxy, so any client could send it
        settings.SECURE_HSTS_SECONDS = 0  # it would forbid passing the browser's warning

    def attach(self, web: Server) -> None:
        self.port = web.bind_addr[1]
        try:
            self.refresh()
        except OSError as error:
            web.stop()
            raise CommandError(f"The certificate cannot be stored in {state.folder()}: {error}") from error
        web.ConnectionClass = partial(Connection, lambda: self.context)  # type: ignore[arg-type, return-value]

    def refresh(self) -> None:
        """Follow the interfaces and the calendar. Connections that are open carry on."""
        self.addresses = own_addresses() if self.host == EVERYWHERE else [self.host]
        local_name = f"{own_name()}.local"
        names = ["localhost", "127.0.0.1", local_name, *self.addresses]
        if self.fixed_url:
            names.append(str(urlsplit(self.fixed_url).hostname))
        renewal = certificates.renew(state.folder(), names)
        state.authority = renewal.authority
        if renewal.server or not self.context:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(state.folder() / certificates.SERVER_FILE)
            self.context = context
        settings.ALLOWED_HOSTS = [*self.fixed_hosts, *names, own_name()]
        urls = [self.fixed_url] if self.fixed_url else [self.url_of(address) for address in self.addresses]
        before = state.load()
        # With no network at all there is no new address to report: the old one usually comes back.
        now = before.moved_to(urls, renewal.replaced_authority)
        settings.PUBLIC_URL = now.url if urls else self.url_of("localhost")
        if now != before:
            state.save(now)

    def keep_up(self) -> None:
        """Refresh while serving, and say so if devices now need something."""
        before = settings.PUBLIC_URL, state.authority and state.authority.fingerprint
        try:
            self.refresh()
        except OSError as error:
            logger.error("The address and certificate could not be checked: %s", error)
        if before != (settings.PUBLIC_URL, state.authority and state.authority.fingerprint):
            for line in state.load().warnings() or [f"Facesite is now at {settings.PUBLIC_URL}"]:
                logger.warning("%s", line)

    def directions(self) -> str:
        """For the console."""
        assert state.authority
        if not self.addresses:
            return "This computer is not on a network yet. The address is reported when it has one."
        segno.make(settings.PUBLIC_URL).terminal(qr_code := io.StringIO(), compact=True, border=2)
        others = [self.url_of(host) for host in (*self.addresses, f"{own_name()}.local")]
        return "\n".join(
            [
                qr_code.getvalue(),
                f"Also at: {', '.join(url for url in others if url != settings.PUBLIC_URL)}",
                f"Browsers warn until they trust its certificate. How to: {settings.PUBLIC_URL}/trust",
                f"Its SHA-256 fingerprint: {state.authority.fingerprint}",
                *state.load().warnings(),
            ]
        )

    def url_of(self, host: str) -> str:
        return f"https://{host}" if self.port == 443 else f"https://{host}:{self.port}"
