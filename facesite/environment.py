"""The FACESITE_* variables, parsed. A value that makes no sense stops the program with its name."""

import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, parse_qsl, urlencode, urlsplit
from zoneinfo import available_timezones

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from django.utils.translation import to_language

env = environ.Env()


def folder(name: str) -> Path | None:
    value = env.str(name, "")
    return Path(value).expanduser().absolute() if value else None


def data_dir() -> Path:
    return folder("FACESITE_DATA_DIR") or platformdirs.user_data_path("facesite", appauthor=False)


def count(name: str) -> int:
    value = env.str(name, "") or "0"
    if not value.isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number")
    return int(value)


def url(name: str, *schemes: str) -> SplitResult | None:
    if not (value := env.str(name, "")):
        return None
    try:
        address = urlsplit(value)
        _ = "," in address.netloc or address.port  # PostgreSQL takes a list of hosts
    except ValueError:
        raise ImproperlyConfigured(
            f"{name} has a malformed host or port. In a password, write / as %2F, # as %23 and ? as %3F"
        ) from None
    if address.scheme not in schemes:
        raise ImproperlyConfigured(f"{name} must start with {' or '.join(f'{s}://' for s in schemes)}")
    return address


def public_url() -> SplitResult | None:
    address = url("FACESITE_URL", "https", "http")
    if address and (not address.hostname or address.path.strip("/")):
        raise ImproperlyConfigured("FACESITE_URL must be a host with no path, like https://door.example.org")
    return address


def redis_url() -> str:
    address = url("FACESITE_REDIS_URL", "redis", "rediss")
    if address and address.scheme == "rediss":  # Celery checks no certificate unless it is told to
        options = {"ssl_cert_reqs": "required", **dict(parse_qsl(address.query))}
        return f"rediss://{address.netloc}{address.path}?{urlencode(options)}"
    return address.geturl() if address else ""


def time_zone() -> str:
    name = env.str("FACESITE_TIME_ZONE", "")
    if name and name not in available_timezones():
        raise ImproperlyConfigured(f"FACESITE_TIME_ZONE={name} is not a time zone, like Europe/Paris")
    return name


def languages(folders: list[Path]) -> list[tuple[str, str]]:
    """The languages for which we have a catalog.

    With Django's full list, a Hebrew browser would get English pages laid out from right to left.
    """
    codes = ["en", "en-au", "en-gb"]  # they differ in how dates are written
    for folder in folders:
        with suppress(OSError):
            codes += sorted(to_language(mo.parents[1].name) for mo in folder.glob("*/LC_MESSAGES/django.mo"))
    return [(code, code) for code in dict.fromkeys(codes)]


def database(sqlite_file: Path) -> dict[str, Any]:
    if url("FACESITE_DATABASE_URL", "postgres", "postgresql"):
        config = env.db_url("FACESITE_DATABASE_URL")
        config.setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
        return config | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
    if sqlite3.sqlite_version_info < (3, 35):  # for RETURNING
        raise ImproperlyConfigured(
            f"This Python has SQLite {sqlite3.sqlite_version}. Use 3.35 or later, or FACESITE_DATABASE_URL."
        )
    pragmas = ["journal_mode=WAL", "synchronous=FULL", "secure_delete=ON", "temp_store=MEMORY"]
    pragmas.append("fullfsync=ON")  # on macOS, a plain fsync leaves the data in the drive's cache
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": sqlite_file,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": ";".join(f"PRAGMA {pragma}" for pragma in pragmas),
        },
    }
