"""Addresses that are handed to other devices."""

import segno
from django.conf import settings
from django.http import HttpRequest


def absolute_url(request: HttpRequest, path: str) -> str:
    return f"{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else request.build_absolute_uri(path)


def qr_code(url: str) -> str:
    """An image source for the address."""
    return segno.make(url, error="m").svg_data_uri(scale=5, light="white")
