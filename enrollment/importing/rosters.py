"""The people in a roster."""

import re
from dataclasses import dataclass
from itertools import chain, islice

from django.utils.translation import gettext as _

from enrollment.importing.headers import Header
from enrollment.importing.models import Entry
from enrollment.importing.reasons import Reason, UnreadableError
from enrollment.importing.tables import Table, readings_of_csv, sheets_of_workbook
from enrollment.importing.text import MAX_GROUP, MAX_NAME, MAX_REFERENCE, name_key

MAX_ROSTER_BYTES = 10 * 2**20
MAX_ROWS = 50_000
MAX_GROUPS_EACH = 100
MAX_MEMBERSHIPS = 250_000
HEADER_WITHIN = 30  # rows that are not empty

NOTHING = re.compile(r"[-–—]*|(?i:#?n/a|none)|null|NULL")  # “Null” is a surname
MANGLED = re.compile(r"#[A-Z/0]+[!?]|\d[.,]\d+E\+\d+|\dE\+\d+")
# What is left of letters that a file's encoding lacked, or that were saved in another than Windows-1252.
LOST_LETTERS = re.compile("[?\ufffd£¥³¹¿¯±¶‡ˆ‰ƒ]|[ÃÂ][¡-¿]|[À-ÿ]{5}|[a-z][ŽŠŸ]")
NOTE = re.compile(
    r"^#|^(grand |sub ?)?totals?\b|:|\d[-/.]\d+[-/.]\d|^page \d|^[\W\d]+$"
    r"|^\d+ (people|rows|records|entries|students|members|employees)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Roster:
    entries: list[Entry]
    ignored_columns: list[str]


@dataclass(frozen=True)
class _Headed:
    header: Header
    first_rows: list[tuple[int, list[str]]]
    rest: Table

    @property
    def fit(self) -> tuple[int, int]:
        """A list of names alone has a header under any delimiter; the right one splits none of them."""
        return self.header.score, -sum(_overflows(self.header, cells) for _row, cells in self.first_rows)


def read_roster(data: bytes) -> Roster:
    if len(data) > MAX_ROSTER_BYTES:
        raise UnreadableError(_("The roster is too large: the limit is %d MB.") % (MAX_ROSTER_BYTES // 2**20))
    table = _only_sheet(data) if data.startswith(b"PK\3\4") else _best_reading(data)
    if not table:
        raise UnreadableError(
            _("No header was found. Add a row with “Name”, or “First name” and “Last name”, at the top.")
        )
    table.header.check()
    entries, memberships = list[Entry](), 0
    for row, cells in chain(table.first_rows, table.rest):
        if cells != table.header.cells:
            entries.append(_entry(table.header, row, cells))
            memberships += len(entries[-1].groups)
        if len(entries) > MAX_ROWS or memberships > MAX_MEMBERSHIPS:
            raise UnreadableError(
                _("The roster has too many rows: the limit is %(rows)d, with %(places)d places in groups.")
                % {"rows": MAX_ROWS, "places": MAX_MEMBERSHIPS}
            )
    if not entries:
        raise UnreadableError(_("The roster has a header, but nobody below it."))
    return Roster(_one_per_person(entries), table.header.ignored)


def _only_sheet(data: bytes) -> _Headed | None:
    sheets = {title: found for title, table in sheets_of_workbook(data).items() if (found := _headed(table))}
    filled = {title: sheet for title, sheet in sheets.items() if sheet.first_rows} or sheets
    if len(filled) > 1:
        raise UnreadableError(_("Several sheets list people: %s. Import one at a time.") % ", ".join(filled))
    return next(iter(filled.values()), None)


def _best_reading(data: bytes) -> _Headed | None:
    return max(filter(None, map(_headed, readings_of_csv(data))), key=lambda table: table.fit, default=None)


def _headed(table: Table) -> _Headed | None:
    rows: list[tuple[int, list[str]]] = []
    try:
        rows.extend(islice(table, HEADER_WITHIN))
    except UnreadableError as error:
        # It may only be the wrong delimiter, so it counts once this reading is chosen.
        table = _failing(error)
    headers = [Header.of(cells) for _row, cells in rows]
    scores = [header.score for header in headers]
    if not any(scores):
        return None
    at = scores.index(max(scores))
    while scores[at + 1 : at + 2] == [scores[at]]:  # a title such as “Staff names” can pass for a header
        at += 1
    return _Headed(headers[at], rows[at + 1 :], table)


def _failing(error: UnreadableError) -> Table:
    yield from ()
    raise error


def _entry(header: Header, row: int, cells: list[str]) -> Entry:
    fields = {field: text for field, text in header.read(cells).items() if not NOTHING.fullmatch(text)}
    name, reference = _full_name(fields), re.sub(r"^(\d+)[.,]0$", r"\1", fields.get("reference", ""))
    groups = [group.strip() for group in fields.get("group", "").split(";") if group.strip()]
    faults = {
        Reason.NO_NAME: not name,
        Reason.EXTRA_CELLS: _overflows(header, cells),
        Reason.REFORMATTED: any(map(MANGLED.fullmatch, fields.values())),
        Reason.LOST_LETTERS: any(map(LOST_LETTERS.search, fields.values())),
        Reason.NOT_A_NAME: NOTE.search(name),
        Reason.TOO_LONG: len(name) > MAX_NAME
        or len(reference) > MAX_REFERENCE
        or any(len(group) > MAX_GROUP for group in groups),
    }
    reason = next((reason for reason, found in faults.items() if found), "")
    return Entry.of(name, row=row, reference=reference[:MAX_REFERENCE], groups=groups, reason=reason)


def _overflows(header: Header, cells: list[str]) -> bool:
    return any(cells[len(header.cells) :])


def _full_name(fields: dict[str, str]) -> str:
    """Beside “First name” or “Surname”, a column “Name” may be the whole name or the other half."""
    name, first, last = (fields.get(field, "") for field in ("name", "first", "last"))
    holds_it = f" {name_key(first or last)} " in f" {name_key(name.replace(',', ' '))} "
    if name and (holds_it or (first and last)):
        return name
    parts = (first, fields.get("middle"), last or name) if first else (name, fields.get("middle"), last)
    return " ".join(filter(None, parts))


def _one_per_person(entries: list[Entry]) -> list[Entry]:
    """A person with a reference may have a row for each of their groups."""
    kept: list[Entry] = []
    seen: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        identity = (entry.reference, "" if entry.reference else entry.key)
        earlier = entry if entry.reason else seen.setdefault(identity, entry)
        if earlier is not entry:
            if entry.reference and entry.key == earlier.key:
                earlier.groups += entry.groups
                continue
            entry.reason = Reason.REPEATED_REFERENCE if entry.reference else Reason.REPEATED_NAME
        kept.append(entry)
    for entry in kept:
        if len(set(entry.groups)) > MAX_GROUPS_EACH:
            entry.reason = Reason.TOO_MANY_GROUPS
        entry.groups = list(dict.fromkeys(entry.groups))[:MAX_GROUPS_EACH]
    return kept
