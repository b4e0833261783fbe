"""Addresses that are handed to other devices."""

from contextlib import suppress
from ipaddress import ip_address

import segno
from django.conf import settings
from django.http import HttpRequest

from core.web.reach import public_url

ADDRESS_FILE = "address"
DEFAULT_PORT = 8000


def remember_address(address: str) -> None:
    """For commands, which have no request to take it from."""
    if address != last_address():
        with suppress(OSError):  # a full disk must not stop the site
            (settings.DATA_DIR / ADDRESS_FILE).write_text(address)


def last_address() -> str:
    """Where `serve` last said that it was running. Empty if it never has."""
    try:
        return (settings.DATA_DIR / ADDRESS_FILE).read_text()
    except OSError:
        return ""


def absolute_url(request: HttpRequest, path: str) -> str:
    return f"{url}{path}" if (url := public_url()) else request.build_absolute_uri(path)


def qr_code(url: str) -> str:
    """An image source for the address."""
    return segno.make(url, error="m").svg_data_uri(scale=5, light="white")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
