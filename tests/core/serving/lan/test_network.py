"""Interfaces that come and go. These addresses are only written down; nothing connects to them."""

import socket

import ifaddr
import pytest
from django.core.management import CommandError

from core.serving.lan import state
from core.serving.lan.addresses import own_addresses
from core.serving.lan.network import Network
from core.web import reach
from core.web.links import absolute_url


@pytest.fixture
def plug(monkeypatch):
    def set_interfaces(**addresses):
        adapters = [
            ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)])
            for name, address in {"lo": "127.0.0.1", **addresses}.items()
        ]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)

    return set_interfaces


@pytest.fixture
def start(settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(state, "network", None)
    monkeypatch.setattr(reach, "current", reach.Reach())

    def make():
        network = Network(None)
        network.attach(8000)
        return network

    return make


def test_containers_and_unconfigured_ports_are_passed_over(plug):
    plug(docker0="172.17.0.1", eth0="169.254.3.4", wlan0="192.168.1.20")
    assert own_addresses() == ["192.168.1.20"]
    plug(tailscale0="100.64.0.7")
    assert own_addresses() == ["100.64.0.7"]


def test_a_changed_address_is_followed_and_reported_until_it_is_dealt_with(plug, start, operator, caplog):
    def page():
        return operator.get("/people", secure=True, headers={"Host": "localhost"}).text

    plug(wlan0="192.168.1.20")
    network = start()
    assert absolute_url(None, "/x") == "https://192.168.1.20:8000/x"
    plug(eth0="10.0.0.5", wlan0="192.168.1.20")
    network.keep_up()
    assert "has changed" not in page() + caplog.text

    plug(wlan0="192.168.1.33")
    network.keep_up()
    assert absolute_url(None, "/x") == "https://192.168.1.33:8000/x"
    for report in (page(), caplog.text, network.directions()):
        assert "changed from https://192.168.1.20:8000 to https://192.168.1.33:8000" in report
    assert operator.get("/people", secure=True, headers={"Host": "192.168.1.33:8000"}).status_code == 200
    assert "old address back" in " ".join(
        operator.get("/address", secure=True, HTTP_HOST="localhost").text.split()
    )
    operator.post("/address", secure=True, headers={"Host": "localhost"})
    assert "has changed" not in page()


def test_an_address_that_goes_and_comes_back_is_no_change(plug, start):
    plug()
    network = start()
    assert "not on a network" in network.directions()
    for interfaces in ({"eth0": "10.0.0.5"}, {}, {"eth0": "10.0.0.9"}, {"eth0": "10.0.0.5"}):
        plug(**interfaces)
        network.keep_up()
    assert state.load() == state.Place("https://10.0.0.5:8000")


def test_a_dropped_wifi_or_a_new_name_keeps_the_authority(plug, start, operator, monkeypatch, caplog):
    plug(wlan0="192.168.1.20", tailscale0="100.64.0.7")
    network = start()
    trusted = network.authority.der

    plug(tailscale0="100.64.0.7")
    network.keep_up()
    assert "cannot cover 100.64.0.7" in caplog.text
    plug(wlan0="192.168.1.20", tailscale0="100.64.0.7")
    network.keep_up()
    assert state.load() == state.Place("https://192.168.1.20:8000")

    monkeypatch.setattr(socket, "gethostname", lambda: "renamed")
    network = start()
    assert "cannot cover renamed.local" in operator.get("/people", secure=True).text
    operator.post("/address", secure=True)
    network.keep_up()
    assert "cannot cover" not in operator.get("/people", secure=True).text
    assert network.authority.der == trusted


def test_an_administrator_replaces_the_authority_once(plug, start, operator, administrator):
    plug(wlan0="192.168.1.20")
    network = start()
    plug(wlan0="100.64.0.7")
    network.keep_up()
    form = {"fingerprint": network.authority.fingerprint}
    assert "every kiosk stops" in administrator.get("/address", secure=True).text
    assert operator.post("/address/authority", form, secure=True).status_code == 403

    seen = {form["fingerprint"]}
    for _ in range(2):
        administrator.post("/address/authority", form, secure=True)
        seen.add(network.authority.fingerprint)

    assert len(seen) == 2
    assert absolute_url(None, "/x") == "https://100.64.0.7:8000/x"
    assert "must trust it again" in operator.get("/people", secure=True).text


def test_a_proxys_header_and_hsts_do_not_apply_to_a_name_of_your_own(plug, start, settings, client, db):
    settings.PUBLIC_URL, settings.SECURE_HSTS_SECONDS = "https://door.example.org", 1000
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    plug(wlan0="192.168.1.20")
    start()

    assert client.get("/login", headers={"X-Forwarded-Proto": "https"}).status_code == 307
    assert "Strict-Transport-Security" not in client.get("/login", secure=True)


def test_a_plain_public_address_is_refused(start, settings):
    settings.PUBLIC_URL = "http://door.example.org"
    with pytest.raises(CommandError, match="FACESITE_URL"):
        start()


def test_a_host_that_is_no_ipv4_address_is_refused():
    with pytest.raises(CommandError, match="IPv4"):
        Network("::")


@pytest.mark.parametrize("path", ["/trust", "/trust/facesite.crt", "/address"])
def test_without_lan_its_pages_do_not_exist(operator, path):
    assert operator.get(path).status_code == 404
