import itertools
import socket
import time

import pytest
from django.utils.http import http_date
from standardwebhooks import Webhook

from core import address_guard
from integrations.webhooks import sending
from integrations.webhooks.models import Failure, new_secret
from integrations.webhooks.sending import Answer
from tests.running import free_port

SECRET = new_secret()


def send(url):
    return sending.send(url, SECRET, "msg_1", '{"a":1}')


def test_a_message_is_signed_and_ignores_proxies(receiver, monkeypatch):
    monkeypatch.setenv("http_proxy", receiver.url)
    monkeypatch.setenv("no_proxy", "")
    assert send(f"{receiver.url}/é?a=b#c").accepted
    [(path, headers, body)] = receiver.received
    assert path == "/hook/%C3%A9?a=b"  # a proxy would be given the whole address
    assert Webhook(SECRET).verify(body, headers) == {"a": 1}


def test_a_redirect_is_not_followed(receiver):
    receiver.answer(307, f"Location: {receiver.url}/elsewhere")
    assert not send(receiver.url).accepted
    assert len(receiver.received) == 1


def test_the_guard_is_asked_about_the_resolved_address_before_connecting(receiver, monkeypatch):
    asked = []
    monkeypatch.setattr(address_guard, "all_permitted", asked.extend)  # returns None: refuses even loopback
    assert send(receiver.url.replace("127.0.0.1", "localhost")) == Answer(failure=Failure.REFUSED_ADDRESS)
    assert "127.0.0.1" in asked and not receiver.received


@pytest.fixture
def name_server(monkeypatch):
    """A list of the answers that a name gets, in order. The guard refuses 127.0.0.2."""
    answers = []

    def look_up(host, port, *arguments, **options):
        if not answers:
            raise socket.gaierror(socket.EAI_NONAME, "no such name")
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port)) for address in answers.pop(0)]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(address_guard, "all_permitted", lambda addresses: "127.0.0.2" not in addresses)
    return answers


def test_a_name_that_changes_its_address_is_asked_once_a_try(receiver, name_server):
    url = receiver.url.replace("127.0.0.1", "bücher.test")
    name_server += [["127.0.0.1"], ["127.0.0.2"], ["127.0.0.1", "127.0.0.2"]]
    assert send(url).accepted and len(name_server) == 2
    assert send(url) == send(url) == Answer(failure=Failure.REFUSED_ADDRESS)
    assert send(url) == Answer(failure=Failure.UNKNOWN_HOST)
    [(_path, headers, _body)] = receiver.received
    assert headers["Host"] == f"xn--bcher-kva.test:{receiver.server_port}"


def test_an_address_that_is_a_number_is_guarded_too(receiver, monkeypatch):
    monkeypatch.setattr(address_guard, "all_permitted", lambda addresses: False)
    for url in (receiver.url, receiver.url.replace("127.0.0.1", "[::1]")):
        assert send(url) == Answer(failure=Failure.REFUSED_ADDRESS)
    assert not receiver.received


def test_a_closed_port_is_no_connection():
    assert send(f"http://127.0.0.1:{free_port()}") == Answer(failure=Failure.NO_CONNECTION)


def test_escapes_in_the_address_are_sent_as_typed(receiver):
    send(f"{receiver.url}?sig=a%2Fb%3D%7E")
    assert receiver.received[0][0] == "/hook?sig=a%2Fb%3D%7E"


@pytest.mark.parametrize(
    ("wait", "seconds"),
    [("120", 120), (http_date(10**9 + 600), 600), (http_date(10**9 - 600), 0), ("soon", 0), ("9" * 5000, 0)],
    ids=["seconds", "date", "past", "words", "endless"],
)
def test_retry_after_is_seconds_or_a_date_by_the_receivers_clock(receiver, wait, seconds):
    receiver.answer(503, f"Retry-After: {wait}", f"Date: {http_date(10**9)}")
    assert send(receiver.url) == Answer(503, retry_after=seconds)


def test_a_reply_that_trickles_is_cut_off(receiver, monkeypatch):
    monkeypatch.setattr(sending, "TIMEOUT_SECONDS", 0.3)
    trickle = (time.sleep(0.02) or b"a" for _ in itertools.count())
    receiver.reply = lambda: itertools.chain([b"HTTP/1.1 200 OK\r\nA: "], trickle)
    assert send(receiver.url) == Answer(failure=Failure.TIMEOUT)


@pytest.mark.parametrize(
    ("start", "answer"),
    [(b"HTTP/1.1 200 OK\r\n\r\n", Answer(200)), (b"HTTP/1.1 200 OK\r\n", Answer(failure=Failure.NOT_HTTP))],
)
def test_an_endless_reply_is_not_read(receiver, start, answer):
    receiver.reply = lambda: itertools.chain([start], itertools.repeat(b"a" * 4096))
    assert send(receiver.url) == answer


def test_https_needs_a_trusted_certificate_for_the_name(receiver, monkeypatch, tmp_path):
    receiver.use_https(tmp_path / "authority.pem")
    url = receiver.url
    assert send(url).failure == Failure.CERTIFICATE
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    assert send(url.replace("localhost", "127.0.0.1")).failure == Failure.CERTIFICATE
    assert send(url).accepted
