"""One short connection to a broker, in MQTT 5: older versions drop a refused message silently."""

import secrets
import selectors
import socket
import ssl
import time
from collections.abc import Callable, Sequence
from ipaddress import ip_address
from typing import Any

from paho.mqtt.client import Client, MQTTMessage, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from core.address_guard import RefusedAddress, permitted_addresses
from integrations.mqtt.models import Broker, Problem

TIMEOUT_SECONDS = 5  # for connecting, and for each answer
READING_SECONDS = 30  # for all that the broker retains
MOST_IN_FLIGHT = 20
REFUSALS = {
    "Bad user name or password": Problem.LOGIN,
    "Not authorized": Problem.LOGIN,
    "Unsupported protocol version": Problem.VERSION,
}


class NotPublished(Exception):
    def __init__(self, problem: Problem) -> None:
        self.problem = problem


class _ContextForHost(ssl.SSLContext):
    """We connect to an address that the guard has checked, but the certificate must be for the name."""

    host: str

    def wrap_socket(self, sock: socket.socket, *args: Any, **options: Any) -> ssl.SSLSocket:
        options["server_hostname"] = self.host
        return super().wrap_socket(sock, *args, **options)


def tls_context(host: str, authority: str) -> ssl.SSLContext:
    context = _ContextForHost(ssl.PROTOCOL_TLS_CLIENT)
    context.host = host.removesuffix(".")
    if authority:
        context.load_verify_locations(cadata=authority)
    else:
        context.load_default_certs()
    return context


def is_on_the_internet(address: str) -> bool:
    found = ip_address(address)
    return (getattr(found, "ipv4_mapped", None) or found).is_global


class Connection:
    """Use it with `closing`. Whatever goes wrong is a `NotPublished`."""

    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        self._accepted: set[int] = set()  # packet ids
        self._connect()

    def _connect(self) -> None:
        broker, self._refused = self._broker, False
        self._welcome: ReasonCode | None = None
        self._most_in_flight = MOST_IN_FLIGHT
        self._client = client = Client(
            CallbackAPIVersion.VERSION2,
            f"facesite{secrets.token_hex(7)}",
            protocol=MQTTv5,
            reconnect_on_failure=False,
        )
        client.connect_timeout = TIMEOUT_SECONDS
        client.on_connect, client.on_publish = self._on_connect, self._on_publish
        if broker.username:
            client.username_pw_set(broker.username, broker.password)
        if broker.tls:
            client.tls_set_context(tls_context(broker.host, broker.authority))
        try:
            self._open(broker)
            self._wait_until(lambda: self._welcome is not None, TIMEOUT_SECONDS)
            if self._welcome is not None and self._welcome.is_failure:
                raise NotPublished(REFUSALS.get(str(self._welcome), Problem.UNREACHABLE))
        except NotPublished:
            self.close()
            raise

    def publish(self, messages: Sequence[tuple[str, bytes]], retain: bool = False) -> list[bool]:
        """Topics and payloads, in this order, up to the first refusal. Returns whether each was accepted."""
        if self._refused:  # some brokers hang up after one
            self.close()
            self._connect()
        self._accepted.clear()
        sent: list[int] = []

        def in_flight() -> int:
            return 0 if self._refused else len(sent) - len(self._accepted)

        for topic, payload in messages:
            self._wait_until(lambda: in_flight() < self._most_in_flight, TIMEOUT_SECONDS)
            if self._refused:
                break
            sent.append(self._client.publish(topic, payload, qos=1, retain=retain).mid)
        self._wait_until(lambda: not in_flight(), TIMEOUT_SECONDS)
        return [packet in self._accepted for packet in sent] + [False] * (len(messages) - len(sent))

    def retained(self, filters: list[str]) -> dict[str, bytes]:
        """The retained messages that match. The broker may omit some, or all if this user may not read."""
        found: dict[str, bytes] = {}
        ended: list[bool] = []

        def keep(client: Client, userdata: Any, message: MQTTMessage) -> None:
            if message.retain:
                found[message.topic] = bytes(message.payload)

        self._client.on_message = keep
        self._client.on_unsubscribe = lambda *answer: ended.append(True)
        self._client.subscribe([(one, 0) for one in filters])
        self._client.unsubscribe(filters)  # its answer comes after the last retained message
        self._wait_until(lambda: bool(ended), READING_SECONDS)
        self._client.on_message = None
        return found

    def close(self) -> None:
        self._client.disconnect()

    def _open(self, broker: Broker) -> None:
        try:
            addresses = permitted_addresses(broker.host, broker.port)
        except RefusedAddress:
            raise NotPublished(Problem.FORBIDDEN) from None
        except OSError:
            raise NotPublished(Problem.UNREACHABLE) from None
        if not broker.tls and not (addresses := [one for one in addresses if not is_on_the_internet(one)]):
            raise NotPublished(Problem.NEEDS_TLS)
        for address in addresses:
            try:
                self._client.connect(address, broker.port)
            except ssl.SSLCertVerificationError:
                raise NotPublished(Problem.CERTIFICATE) from None
            except ssl.SSLError:
                raise NotPublished(Problem.ENCRYPTION) from None
            except OSError:
                continue
            if isinstance(opened := self._client.socket(), socket.socket):
                opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            return
        raise NotPublished(Problem.UNREACHABLE)

    def _wait_until(self, done: Callable[[], bool], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while not done():
            if (not self._exchange() or time.monotonic() > deadline) and not done():
                raise NotPublished(Problem.UNREACHABLE)

    def _exchange(self) -> bool:
        """False once the connection has ended. Paho's own loop fails in a server with 1,024 open files."""
        client = self._client
        if not isinstance(opened := client.socket(), socket.socket):
            return False
        if not (isinstance(opened, ssl.SSLSocket) and opened.pending()):
            with selectors.DefaultSelector() as selector:
                selector.register(opened, selectors.EVENT_READ | selectors.EVENT_WRITE * client.want_write())
                selector.select(0.1)
        return not (client.loop_read() or client.loop_write())

    def _on_connect(self, client: Client, userdata: Any, flags: Any, reason: ReasonCode, told: Any) -> None:
        self._welcome = reason
        self._most_in_flight = min(MOST_IN_FLIGHT, getattr(told, "ReceiveMaximum", MOST_IN_FLIGHT))

    def _on_publish(self, client: Client, userdata: Any, packet: int, reason: ReasonCode, told: Any) -> None:
        if reason.is_failure:
            self._refused = True
        else:
            self._accepted.add(packet)
