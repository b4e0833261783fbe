"""Rows whose names are unique in any letter case."""

from typing import Any

from core.api.errors import refusing_duplicates
from core.web.errors import Refusal


def save_as(row: Any, name: str, if_taken: str) -> None:
    """Its model has a `find` that ignores case."""
    taken = Refusal("duplicate_name", if_taken, 409)
    with refusing_duplicates(taken):
        if row.find(name) not in (None, row):
            raise taken
        row.name = name
        row.save()
