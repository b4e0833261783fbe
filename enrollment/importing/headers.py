"""Finding a roster's header, and settling which field each of its columns holds."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median_high

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from enrollment.importing.guessing import NAME_PARTS, gives_names, guess
from enrollment.importing.text import looks_like_name, name_key
from enrollment.importing.vocabulary import meanings_of

FIELDS = {
    "name": gettext_lazy("Full name"),
    "first": gettext_lazy("First name"),
    "middle": gettext_lazy("Middle name"),
    "last": gettext_lazy("Last name"),
    "reference": gettext_lazy("Reference"),
    "group": gettext_lazy("Group"),
    "email": gettext_lazy("E-mail address"),
}
ONE_COLUMN_EACH = ("reference", "email")
TITLE_WORDS = {"name", "who", "list", "group", "class", "team", "department"}
NO_HEADING = re.compile(r"^[^\W\d]{0,3}\d|@")  # a number, a code or an address

Rows = Sequence[list[str]]


@dataclass(frozen=True)
class Header:
    cells: list[str]  # without a header row, the columns' numbers
    columns: dict[str, list[int]]  # of each field
    at: int  # how many rows come before the first person
    exists: bool = True
    score: int = 0  # how many fields were recognised; 0 if the names were not
    doubt: str = ""  # why the user must choose

    @property
    def fields(self) -> list[str]:
        """Each column's, or an empty string."""
        field_at = {index: field for field, indexes in self.columns.items() for index in indexes}
        return [field_at.get(index, "") for index in range(len(self.cells))]

    @property
    def ignored(self) -> list[str]:
        return [cell for cell, field in zip(self.cells, self.fields, strict=True) if cell and not field]

    @property
    def layout(self) -> str:
        """Equal for files with the same headings in the same order. Empty without a header."""
        headings = "\n".join(map(name_key, self.cells))
        return hashlib.sha256(headings.encode()).hexdigest() if self.exists else ""

    def read(self, cells: list[str]) -> dict[str, list[str]]:
        return {
            field: [cells[i] for i in indexes if i < len(cells)] for field, indexes in self.columns.items()
        }

    def with_fields(self, fields: Sequence[str]) -> "Header":
        """With a field, or an empty string, chosen for every column."""
        fields = fields[: len(self.cells)]
        columns = {field: [i for i, one in enumerate(fields) if one == field] for field in FIELDS}
        return self._with(columns, chosen=set(FIELDS))

    def with_headings(self, pairs: Sequence[tuple[str, str]]) -> "Header":
        """With some fields chosen by their headings. An empty heading leaves its field out."""
        keys = list(map(name_key, self.cells))
        chosen: dict[str, list[int]] = {}
        for field, heading in pairs:
            if heading and name_key(heading) not in keys:
                return replace(
                    self, doubt=_("No column has the heading “%(heading)s”.") % {"heading": heading}
                )
            chosen.setdefault(field, []).extend([keys.index(name_key(heading))] if heading else [])
        taken = {index for indexes in chosen.values() for index in indexes}
        rest = {field: [i for i in indexes if i not in taken] for field, indexes in self.columns.items()}
        if chosen.get("name"):
            rest |= {part: [] for part in NAME_PARTS}
        elif chosen.get("first") and chosen.get("last"):
            rest["name"] = []
        return self._with(rest | chosen, chosen=set(chosen))

    def _with(self, columns: dict[str, list[int]], chosen: set[str]) -> "Header":
        columns = {field: indexes for field, indexes in columns.items() if indexes}
        doubt = ""
        for field, indexes in columns.items():
            numbered = field == "group" and all("nth" in meanings_of(self.cells[i]) for i in indexes)
            if len(indexes) > 1 and (field in ONE_COLUMN_EACH or not (field in chosen or numbered)):
                words = {
                    "one": self.cells[indexes[0]],
                    "other": self.cells[indexes[1]],
                    "field": FIELDS[field],
                }
                doubt = _("The columns “%(one)s” and “%(other)s” could both be “%(field)s”.") % words
        if not gives_names(columns) and chosen.isdisjoint({"first", "last"} & columns.keys()):
            doubt = _("No header was found that says which column holds the names.")
        return replace(self, columns=columns, doubt=doubt)


def find_header(rows: Rows, wanted: Sequence[str] = (), exists: bool | None = None) -> Header:
    """Picks the header among a table's first rows: the row with the `wanted` headings, or the best guess.

    `exists` is False if the user said that there is no header, and None if they did not say.
    """
    keys = {name_key(heading) for heading in wanted if heading and not heading.isdecimal()}
    having = [at for at, cells in enumerate(rows) if keys and keys <= set(map(name_key, cells))]
    headers = [_guessed(rows, at) for at in having[:1] or range(len(rows))]
    scores = [header.score for header in headers]
    at = scores.index(max(scores))
    while scores[at] and scores[at + 1 : at + 2] == [scores[at]]:  # “Staff names” can be a title
        at += 1
    header = headers[at] if having or scores[at] else _by_shape(rows, exists)
    if exists is False and header.exists:
        header = _numbered(rows, header.at - 1)
    return header.with_headings([])


def _guessed(rows: Rows, at: int) -> Header:
    columns = guess(rows[at], rows[at + 1 :])
    # Alone in its row, “Students” is a title. The rows below show whether it is also a heading.
    titled = _filled(rows[at]) == 1 and "name" not in meanings_of("".join(rows[at]))
    return Header(rows[at], columns, at + 1, score=len(columns) if gives_names(columns) and not titled else 0)


def _by_shape(rows: Rows, exists: bool | None) -> Header:
    """Guesses the header from how full the rows are, when no row has a header's words."""
    width = median_high(map(_filled, rows))
    if width > 1:
        at = next(at for at, cells in enumerate(rows) if 2 * _filled(cells) > width)
        return (
            _guessed(rows, at) if exists or not any(map(NO_HEADING.search, rows[at])) else _numbered(rows, at)
        )
    at = next((at for at, cells in enumerate(rows) if not _is_title(" ".join(cells))), len(rows))
    column = next(index for index, cell in enumerate(rows[min(at, len(rows) - 1)]) if cell)
    if at and len(rows[at - 1]) > column:
        return Header(rows[at - 1], {"name": [column]}, at)
    if not exists and at < len(rows) and looks_like_name(rows[at][column]):
        return replace(_numbered(rows, at), columns={"name": [column]})
    return Header(rows[0], {}, 1)


def _is_title(text: str) -> bool:
    return not TITLE_WORDS.isdisjoint(meanings_of(text))


def _numbered(rows: Rows, at: int) -> Header:
    width = max(len(rows[at]), median_high(map(len, rows[at:])))
    return Header([str(number + 1) for number in range(width)], {}, at, exists=False)


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))
