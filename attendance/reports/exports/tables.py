"""What every download is made of."""

from collections.abc import Iterable
from datetime import datetime, tzinfo
from typing import NamedTuple

from django.db.models import TextChoices

from core.web.spreadsheets import Row


class Table(NamedTuple):
    name: str  # of the file
    header: Row
    rows: Iterable[Row]


def labels(choices: type[TextChoices]) -> dict[str, str]:
    """Translated once, and not for each of a million rows."""
    return {value: str(label) for value, label in choices.choices}


def local(at: datetime | None, zone: tzinfo) -> datetime | None:
    return at.astimezone(zone) if at else None
