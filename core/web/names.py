"""Rows whose names are unique in any letter case."""

from typing import Any

from core.api.errors import refusing_duplicates
from core.web.errors import Refusal


def save_as(row: Any, name: str, if_taken: str) -> None:
    """Save the row under this name, or refuse with the message `if_taken`.

    Its model needs a `find(name)` that ignores case.
    """
    taken = Refusal("duplicate_name", if_taken, 409)
    with refusing_duplicates(taken):
        if row.find(name) not in (None, row):
            raise taken
        row.name = name
        row.save()
