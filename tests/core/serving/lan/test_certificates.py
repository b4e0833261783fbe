import ssl
from contextlib import suppress
from datetime import timedelta

import pytest
from django.utils import timezone

from core.serving.lan import certificates
from core.serving.lan.certificates import AUTHORITY_FILE, SERVER_FILE, renew

HOSTS = ["localhost", "door.local", "192.168.1.20"]


def shake_hands(folder, authority, host):
    """OpenSSL's strict verdict, in memory."""
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.load_cert_chain(folder / SERVER_FILE)
    client = ssl.create_default_context(cadata=authority.der)
    client.verify_flags |= ssl.VERIFY_X509_STRICT
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    ends = client.wrap_bio(down, up, server_hostname=host), server.wrap_bio(up, down, server_side=True)
    for end in ends:
        with suppress(ssl.SSLWantReadError):
            end.do_handshake()
    ends[0].do_handshake()


def test_the_certificate_is_good_for_each_host_and_is_kept(tmp_path):
    authority = renew(tmp_path, HOSTS).authority
    for host in HOSTS:
        shake_hands(tmp_path, authority, host)
    assert not renew(tmp_path, HOSTS[:2]).server


@pytest.mark.parametrize("host", ["example.org", "printer.local", "203.0.113.9", "2001:db8::1"])
def test_the_authority_cannot_vouch_for_other_sites(tmp_path, host):
    authority = renew(tmp_path, HOSTS).authority
    certificates._new_server(authority, [certificates._name(host)]).write(tmp_path / SERVER_FILE)
    with pytest.raises(ssl.SSLCertVerificationError, match="subtree"):
        shake_hands(tmp_path, authority, host)


def test_the_authority_is_replaced_only_when_that_is_asked_for(tmp_path):
    authority = renew(tmp_path, HOSTS).authority
    strange = ["100.64.0.7", "203.0.113.9", "renamed.local"]

    renewal = renew(tmp_path, ["10.1.2.3", *strange])
    assert (renewal.authority.der, renewal.replaced_authority) == (authority.der, False)
    assert renewal.left_out == strange
    shake_hands(tmp_path, authority, "10.1.2.3")

    renewal = renew(tmp_path, strange, replace_authority=True)
    assert renewal.replaced_authority and not renewal.left_out
    for host in strange:
        shake_hands(tmp_path, renewal.authority, host)


@pytest.mark.parametrize("years", [3, 30])
def test_a_clock_that_was_far_ahead_costs_no_trust(tmp_path, monkeypatch, years):
    authority = renew(tmp_path, HOSTS).authority
    later = timezone.now() + timedelta(days=365 * years)
    with monkeypatch.context() as patch:
        patch.setattr(timezone, "now", lambda: later)
        renew(tmp_path, HOSTS)
    renew(tmp_path, HOSTS)
    shake_hands(tmp_path, authority, "localhost")


@pytest.mark.parametrize("year", [1972, 2096])
def test_an_authority_that_was_made_by_a_wrong_clock_holds(tmp_path, monkeypatch, year):
    wrong = timezone.now().replace(year=year)
    with monkeypatch.context() as patch:
        patch.setattr(timezone, "now", lambda: wrong)
        authority = renew(tmp_path, HOSTS).authority
    renew(tmp_path, HOSTS)
    shake_hands(tmp_path, authority, "localhost")


def test_it_is_renewed_before_it_expires(tmp_path, monkeypatch):
    renew(tmp_path, HOSTS)
    later = timezone.now() + certificates.SERVER_LIFETIME - timedelta(days=10)
    monkeypatch.setattr(timezone, "now", lambda: later)
    renewal = renew(tmp_path, HOSTS)
    assert (renewal.server, renewal.replaced_authority) == (True, False)


def test_a_clock_that_is_wrong_at_boot_costs_no_trust(tmp_path, monkeypatch):
    authority = renew(tmp_path, HOSTS).authority
    earlier = timezone.now().replace(year=2016)
    with monkeypatch.context() as patch:
        patch.setattr(timezone, "now", lambda: earlier)
        assert not renew(tmp_path, HOSTS).server
    shake_hands(tmp_path, authority, "localhost")


@pytest.mark.parametrize("file", [AUTHORITY_FILE, SERVER_FILE])
def test_a_damaged_file_is_replaced(tmp_path, file):
    renew(tmp_path, HOSTS)
    (tmp_path / file).write_bytes((tmp_path / file).read_bytes()[:300])
    renewal = renew(tmp_path, HOSTS)
    assert renewal.replaced_authority == (file == AUTHORITY_FILE)
    shake_hands(tmp_path, renewal.authority, "localhost")
