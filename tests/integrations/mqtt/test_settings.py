import logging
import socket

import pytest
import trustme

from core import address_guard
from enrollment.people.models import Person
from integrations.mqtt import connection
from integrations.mqtt.models import Broker
from integrations.webhooks.models import Webhook
from tests.integrations.mqtt.conftest import work
from tests.integrations.mqtt.mosquitto import BROKER_PASSWORD

TAKEN = "took a test message on facesite/test"


def save_and_test(client, fields):
    return client.post("/settings/mqtt", fields | {"test": ""}, follow=True).text


def test_the_password_goes_only_to_a_trusted_broker_and_is_never_shown(administrator, new_mosquitto, caplog):
    caplog.set_level(logging.DEBUG)
    fields, stranger = new_mosquitto().tls_settings, trustme.CA().cert_pem.bytes().decode()
    for change, answer in [
        ({"authority": ""}, "not trusted"),
        ({"authority": stranger}, "not trusted"),
        ({"host": "127.0.0.1"}, "for another name"),
        ({"password": "wrong"}, "refused the user name or password"),
        ({"username": "mute"}, "refused a message"),
        ({}, TAKEN),
        ({"password": ""}, TAKEN),
        ({"password": "", "host": "127.0.0.1"}, "Type the password"),
        ({"password": "", "tls": False}, "Type the password"),
        ({"password": "", "authority": stranger}, "Type the password"),
        ({"port": 0}, "greater than or equal to 1"),
    ]:
        page = save_and_test(administrator, fields | change)
        assert answer in page, change
        assert BROKER_PASSWORD not in page + caplog.text + administrator.get("/settings/audit").text


def test_the_wrong_kind_of_port_is_explained(administrator, mosquitto):
    assert TAKEN in save_and_test(administrator, mosquitto.settings)
    for fields in (mosquitto.settings | {"tls": True}, mosquitto.tls_settings | {"tls": False}):
        page = save_and_test(administrator, fields)
        assert "TLS failed" in page or "Check its name, its port and TLS" in page


@pytest.mark.parametrize("tls", [False, True])
def test_a_silent_server_is_given_up_on(administrator, mosquitto, monkeypatch, tls):
    monkeypatch.setattr(connection, "TIMEOUT_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        fields = mosquitto.settings | {"port": silent.getsockname()[1], "tls": tls}
        assert "cannot be reached" in save_and_test(administrator, fields)


def test_the_address_guard_is_asked(administrator, mosquitto, monkeypatch):
    monkeypatch.setattr(address_guard, "all_permitted", lambda addresses: "127.0.0.1" not in addresses)
    Person.objects.create(name="Grace")
    assert "addresses are refused" in save_and_test(administrator, mosquitto.settings)
    work()
    assert mosquitto.retained() == {}


def test_nothing_crosses_the_internet_without_tls(administrator, mosquitto, monkeypatch):
    monkeypatch.setattr(connection, "is_on_the_internet", lambda address: True)
    assert "needs TLS" in save_and_test(administrator, mosquitto.settings)
    assert TAKEN in save_and_test(administrator, mosquitto.tls_settings)


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"host": "mqtt://localhost"}, "name alone"),
        ({"prefix": "a/#"}, "only the letters"),
        ({"discovery_prefix": "+"}, "only the letters"),
        ({"authority": "schön"}, "not a certificate"),
        ({"authority": "plain"}, "not a certificate"),
        ({"authority": "-----BEGIN PRIVATE KEY-----"}, "private key"),
        ({"password": "alone"}, "Give the user name"),
    ],
)
def test_settings_that_cannot_work_are_not_saved(administrator, change, error):
    fields = {"host": "localhost", "port": 1883, "prefix": "facesite"}
    assert error in administrator.post("/settings/mqtt", fields | change).text
    assert not Broker.objects.exists()


def test_an_earlier_broker_that_cannot_be_cleared_is_shown_until_given_up(administrator, mosquitto):
    Person.objects.create(name="Grace")
    work()
    mosquitto.close()
    administrator.post("/settings/mqtt/remove")
    work()
    assert all("still holds" in administrator.get(page).text for page in ("/settings/mqtt", "/attention"))
    administrator.post("/settings/mqtt/remove", {"give-up": ""})
    assert not Broker.objects.exists()


def test_the_broker_is_not_among_the_webhooks(administrator, mosquitto):
    own_page = Webhook.with_carried.get().get_absolute_url()
    assert own_page not in administrator.get("/settings/webhooks").text
    assert administrator.get(own_page).status_code == 404
