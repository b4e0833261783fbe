"""The guard alone: nothing here connects or looks a name up."""

from ipaddress import IPv6Address

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from core.address_guard import all_permitted
from integrations.webhooks.addresses import validate_url


@given(st.ip_addresses(network="169.254.0.0/16"))
def test_link_local_is_refused_in_every_spelling(address):
    number, octets = int(address), address.packed
    in_ipv6 = [f"{prefix}{address}" for prefix in ("::ffff:", "::", "::ffff:0:", "64:ff9b::")]
    in_ipv6.append(str(IPv6Address(0x2002 << 112 | number << 80)))
    spellings = [
        *(address, f"{address}.", number, hex(number), f"169.254.{number & 0xFFFF}", "１６９。254.1.1"),
        ".".join(f"0{octet:o}" for octet in octets),
        *(f"[{text}]" for text in in_ipv6),
    ]
    for host in spellings:
        with pytest.raises(ValidationError, match="Link-local"):
            validate_url(f"http://{host}/")
    for text in (str(address), *in_ipv6):
        assert not all_permitted(["192.0.2.1", text])


@pytest.mark.parametrize(
    "address", ["fe80::1", "fe80::1%eth0", "febf::1", "0.0.0.0", "::", "224.0.0.1", "ff02::1"]
)
def test_other_special_addresses_are_refused(address):
    assert not all_permitted([address])


@pytest.mark.parametrize(
    "url",
    [
        "https://example.org/a?b=c",
        "http://127.0.0.1:9000",
        "http://[::1]/",
        "http://10.0.0.5",
        "http://payroll",
    ],
)
def test_ordinary_receivers_are_permitted(url):
    validate_url(url)


@pytest.mark.parametrize(
    "url",
    [
        "example.org",
        "file:///a",
        "http://",
        "http://a:b@c/",
        "http://a:99999",
        "http://a/\r\nb",
        "http://a..b",
        "http://[",
    ],
)
def test_malformed_addresses_are_refused(url):
    with pytest.raises(ValidationError):
        validate_url(url)
