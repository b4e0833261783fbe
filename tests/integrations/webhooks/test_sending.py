import itertools
import ssl
import time

import pytest
import trustme
from standardwebhooks import Webhook

from integrations.webhooks import sending
from integrations.webhooks.models import new_secret
from integrations.webhooks.sending import Answer, Failure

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
    monkeypatch.setattr(sending, "all_permitted", asked.extend)  # returns None: refuses even loopback
    assert send(receiver.url.replace("127.0.0.1", "localhost")) == Answer(failure=Failure.REFUSED_ADDRESS)
    assert "127.0.0.1" in asked and not receiver.received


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
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("localhost").configure_cert(context)
    accept = receiver.get_request
    receiver.get_request = lambda: (context.wrap_socket(accept()[0], server_side=True), ("", 0))
    url = f"https://localhost:{receiver.server_port}"
    assert send(url).failure == Failure.CERTIFICATE
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    assert send(url.replace("localhost", "127.0.0.1")).failure == Failure.CERTIFICATE
    assert send(url).accepted
