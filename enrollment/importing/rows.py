"""The person in each row of a roster."""

import re
import unicodedata

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from enrollment.importing.headers import Header
from enrollment.importing.models import Entry
from enrollment.importing.reasons import Reason, UnreadableError
from enrollment.importing.tables import Table
from enrollment.importing.text import MAX_EMAIL, MAX_GROUP, MAX_NAME, MAX_REFERENCE, name_key

MAX_ROWS = 50_000
MAX_GROUPS_EACH = 100
MAX_MEMBERSHIPS = 250_000

NOTHING = re.compile(r"[-–—/]*|(?i:#?n/a|none)|null|NULL")  # “Null” is a surname
WHOLE_NUMBER = re.compile(r"(\d+|[1-9]\d{0,2}(,\d{3})+)([.,]0)?")
MANGLED = re.compile(r"#[A-Z/0]+[!?]|\d[.,]\d+E\+\d+|\dE\+\d+")
# What is left of letters that a file's encoding lacked, or that were saved in another than Windows-1252.
LOST_LETTERS = re.compile("[?\ufffd£¥³¹¿¯±¶‡ˆ‰ƒ]|[ÃÂ][¡-¿]|[À-ÿ]{5}|[a-z][ŽŠŸ]")
# Spellings that only a wrong code page gives: “Muńoz”, “Joăo”, “Niccolт”. Not checked in Unicode files.
MISREAD = re.compile("ń[aeiouáéíóú]|ăo\\b|őes\\b|[a-z]{2}[\u0370-\u04ff]")
NOTE = re.compile(
    r"^#|^(grand |sub ?)?totals?\b|:|\d[-/.]\d+[-/.]\d|^page \d|^[\W\d]+$"
    r"|^(points possible|student, test|test student|date|points|class average)$"  # in gradebooks
    r"|^\d+ (people|rows|records|entries|students|members|employees)\b",
    re.IGNORECASE,
)


def entries_in(header: Header, rows: Table, in_code_page: bool) -> list[Entry]:
    entries, memberships = list[Entry](), 0
    for row, cells in rows:
        if cells != header.cells:
            entries.append(_entry(header, row, cells, in_code_page))
            memberships += len(entries[-1].groups)
        if len(entries) > MAX_ROWS or memberships > MAX_MEMBERSHIPS:
            raise UnreadableError(
                _("The roster has too many rows: the limit is %(rows)d, with %(places)d places in groups.")
                % {"rows": MAX_ROWS, "places": MAX_MEMBERSHIPS}
            )
    if not entries:
        raise UnreadableError(_("The roster has a header, but nobody below it."))
    return _one_per_person(entries)


def _entry(header: Header, row: int, cells: list[str], in_code_page: bool) -> Entry:
    fields = {
        field: (";" if field == "group" else " ").join(text for text in texts if not NOTHING.fullmatch(text))
        for field, texts in header.read(cells).items()
    }
    written_address = fields.pop("email", "")
    name, reference = _full_name(fields), _reference(fields.get("reference", ""))
    groups = [group.strip() for group in fields.get("group", "").split(";") if group.strip()]
    faults = {
        Reason.NO_NAME: not name,
        Reason.EXTRA_CELLS: overflows(header, cells),
        Reason.REFORMATTED: any(map(MANGLED.fullmatch, fields.values())),
        Reason.LOST_LETTERS: any(map(LOST_LETTERS.search, fields.values()))
        or (in_code_page and any(map(MISREAD.search, fields.values()))),
        Reason.NOT_A_NAME: NOTE.search(name),
        Reason.TOO_LONG: len(name) > MAX_NAME
        or len(reference) > MAX_REFERENCE
        or any(len(group) > MAX_GROUP for group in groups),
    }
    reason = next((reason for reason, found in faults.items() if found), "")
    entry = Entry.of(name, row=row, reference=reference[:MAX_REFERENCE], groups=groups, reason=reason)
    entry.email = _address(written_address)
    entry.remark = Reason.NOT_AN_ADDRESS if written_address and not entry.email else ""
    return entry


def _reference(text: str) -> str:
    """A whole number as plain digits. Points and spaces stay: identity numbers are written with them."""
    if found := WHOLE_NUMBER.fullmatch(text):
        return unicodedata.normalize("NFKC", found[1]).replace(",", "")
    return text


def _address(text: str) -> str:
    """The first in a cell such as “Ann <ann@example.org>; lee@example.org”, if it is valid."""
    address = next((word for word in re.split(r"[\s,;:<>]", text) if "@" in word), "")
    if not 0 < len(address) <= MAX_EMAIL:
        return ""
    try:
        validate_email(address)
    except ValidationError:
        return ""
    return address


def overflows(header: Header, cells: list[str]) -> bool:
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
                earlier.email = earlier.email or entry.email
                continue
            entry.reason = Reason.REPEATED_REFERENCE if entry.reference else Reason.REPEATED_NAME
        kept.append(entry)
    for entry in kept:
        if len(set(entry.groups)) > MAX_GROUPS_EACH:
            entry.reason = Reason.TOO_MANY_GROUPS
        entry.groups = list(dict.fromkeys(entry.groups))[:MAX_GROUPS_EACH]
    return kept
