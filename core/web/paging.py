"""Paging for lists on pages. It never counts the rows, so a long table costs no more than a short one."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest

PAGE_SIZE = 50


@dataclass(frozen=True)
class Page:
    rows: list[Any]
    number: int
    has_next: bool


def paginate(request: HttpRequest, rows: Any, size: int = PAGE_SIZE) -> Page:
    """The slice of `rows` that `?page=` asks for. Show its links with the `table` tag."""
    asked = request.GET.get("page", "")
    number = max(int(asked), 1) if asked.isdecimal() and len(asked) < 8 else 1
    found = list(rows[(number - 1) * size : number * size + 1])
    return Page(found[:size], number, len(found) > size)
