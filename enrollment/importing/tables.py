"""A CSV or xlsx file as tables of text."""

import csv
import io
import math
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, time, timedelta
from itertools import islice
from typing import Any

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from enrollment.importing.archives import open_zip
from enrollment.importing.reasons import UnreadableError
from enrollment.importing.text import tidy

Table = Iterator[tuple[int, list[str]]]  # the rows that are not empty, each with its number

DELIMITERS = ",;\t|"
MAX_COLUMNS = 200
MAX_SHEET_ROWS = 2**20
MAX_WORKBOOK_BYTES = 100 * 2**20  # unpacked
MERGE = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
MANGLED = "#VALUE!"  # stands for a cell that was typed as text and stored as something else


def readings_of_csv(data: bytes) -> list[Table]:
    """The file as each delimiter would split it. The header shows which is right."""
    # A list of names is not prose, so how tidy each reading looks is no guide: the first that fits wins.
    encodings = ["utf_16", "utf_16_le"] if data[:1000].count(0) > 3 else ["utf_8", "cp1252"]
    fitting = from_bytes(data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    decoded = min(fitting, key=lambda match: encodings.index(match.encoding), default=None)
    if decoded is None:
        raise UnreadableError(_("The file is not text in UTF-8, UTF-16 or Windows-1252. Save it as xlsx."))
    return [_split(str(decoded), delimiter) for delimiter in DELIMITERS]


def _split(text: str, delimiter: str) -> Table:
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield from _unless_empty(number, map(_unprotected, cells))
    except csv.Error as error:
        raise UnreadableError(
            _("Row %d has a quotation mark that is out of place.") % (number + 1)
        ) from error


def _unprotected(cell: str) -> str:
    """Without the ="007" or '007 that keeps a spreadsheet from changing a value."""
    return re.sub(r"""^="(.*)"$|^'([\d=+@-].*)$""", r"\1\2", cell.strip())


def sheets_of_workbook(data: bytes) -> dict[str, Table]:
    """The visible sheets, by title."""
    import openpyxl

    if sum(member.file_size for member in open_zip(io.BytesIO(data)).infolist()) > MAX_WORKBOOK_BYTES:
        raise UnreadableError(_("The workbook is too large. Copy the roster into a workbook of its own."))
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions that it drops
    try:
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except Exception as error:  # it has no error type of its own
        raise _damaged() from error
    return {sheet.title: _sheet(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"}


def _sheet(sheet: Any) -> Table:
    sheet.reset_dimensions()  # some programs state a size that cuts rows off
    try:
        merges, above = _merged_downwards(sheet), dict[int, tuple[int, str]]()
        for number, cells in enumerate(islice(sheet.iter_rows(), MAX_SHEET_ROWS), 1):
            row = dict(enumerate(map(_shown, cells[:MAX_COLUMNS]), 1))
            above |= {column: (last, row.get(column, "")) for column, last in merges.get(number, ())}
            if any(row.values()):
                row |= {column: text for column, (last, text) in above.items() if number <= last}
                yield from _unless_empty(number, (row.get(column, "") for column in range(1, max(row) + 1)))
    except Exception as error:
        raise _damaged() from error


def _merged_downwards(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By first row, the column and last row of each merged cell. Only its first row holds its value."""
    from openpyxl.utils import column_index_from_string

    merges = defaultdict(list)
    with sheet._get_source() as xml:  # openpyxl reads merges only when it loads every cell into memory
        for letters, first, last in MERGE.findall(xml.read()):
            if (column := column_index_from_string(letters.decode())) <= MAX_COLUMNS:
                merges[int(first)].append((column, int(last)))
    return merges


def _shown(cell: Any) -> str:
    """As the spreadsheet shows it: 42 in the format 00000 is 00042."""
    value = cell.value
    if isinstance(value, date | time | timedelta):
        return MANGLED
    if isinstance(value, int | float) and not isinstance(value, bool):
        if abs(value) >= 1e15:  # a spreadsheet keeps 15 digits
            return MANGLED
        if value == int(value):
            return _in_format(str(int(value)), cell.number_format.split(";")[0])
    return "" if value is None else str(value)


def _in_format(digits: str, number_format: str) -> str:
    parts = re.findall(r'"[^"]*"|\\.|.', number_format)
    places = parts.count("0")
    if not places or any(len(part) == 1 and part not in "0- " for part in parts):
        return digits
    digits = digits.zfill(places)
    filling = iter([digits[: len(digits) - places + 1], *digits[len(digits) - places + 1 :]])
    return "".join(next(filling) if part == "0" else part.strip('"\\') for part in parts)


def _unless_empty(number: int, cells: Iterable[str]) -> Table:
    row = [tidy(cell) for cell in islice(cells, MAX_COLUMNS)]
    if any(row):
        yield number, row


def _damaged() -> UnreadableError:
    return UnreadableError(_("The workbook is damaged or is not an xlsx file. Save it again as xlsx or CSV."))
