"""A workbook's sheets as CSV. This runs in a small process of its own, so it must not import Django."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, time, timedelta
from typing import Any
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from enrollment.importing import cell_formats
from enrollment.importing.cell_formats import Looks

ZIP_START = b"PK\3\4"
MAX_COLUMNS = 200
MAX_TEXT_BYTES = 30 * 2**20
MANGLED = "#VALUE!"  # for a cell that became a date or a rounded number, as when 3-4 was typed


def visible_sheets(data: bytes) -> dict[str, bytes]:
    """Each sheet's CSV in UTF-8, by its title. Empty rows stay, so that rows keep their numbers."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    package = ZipFile(io.BytesIO(data)) if data.startswith(ZIP_START) else None
    sheets, size = {}, 0
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            csv.writer(text := io.StringIO()).writerows(_rows(*_sheet(book, package or data, about.name)))
            sheets[about.name] = text.getvalue().encode()
            if (size := size + len(sheets[about.name])) > MAX_TEXT_BYTES:
                raise MemoryError
    return sheets


def _sheet(book: CalamineWorkbook, file: ZipFile | bytes, title: str) -> tuple[CalamineSheet, Looks]:
    """`file` is the package of an xlsx or ods file, or the bytes of an xls file."""
    if isinstance(file, bytes):
        formats = cell_formats.of_xls_sheet(file, title)
    elif "content.xml" in file.namelist():
        sheet = book.get_sheet_by_name(title, load_merged_cells=False)
        return sheet, cell_formats.of_ods_sheet(file, title, MAX_COLUMNS)
    else:
        formats = cell_formats.of_xlsx_sheet(file, title)
    sheet = book.get_sheet_by_name(title, load_merged_cells=True)
    return sheet, Looks(formats, sheet.merged_cell_ranges)


def _rows(sheet: CalamineSheet, looks: Looks) -> Iterator[list[str]]:
    if not sheet.start or sheet.start[1] >= MAX_COLUMNS:
        return
    merges = defaultdict(list)
    for (first, column), (last, _) in looks.merges:
        merges[first].append((column, last))
    above: dict[int, tuple[int, str]] = {}  # by column, a merged cell's last row and its text
    margin = [""] * sheet.start[1]
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for number, values in enumerate(rows):
        if values.count("") == len(values):
            yield []
            continue
        cells = enumerate([*margin, *values][:MAX_COLUMNS])
        row = [_shown(value, looks.formats.get((number, column))) for column, value in cells]
        above |= {column: (last, row[column]) for column, last in merges.get(number, ()) if column < len(row)}
        for column, (last, text) in above.items():
            if number <= last:
                row[column] = text
        yield row


def _shown(value: Any, number_format: list[str] | None) -> str:
    """As the spreadsheet shows it: 42 in the format 00000 is 00042."""
    if isinstance(value, str | bool):
        return str(value)
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, date | time | timedelta) or not abs(value) < 1e15:  # a spreadsheet keeps 15 digits
        return MANGLED
    return _in_format(str(int(value)), number_format or ["0"]) if value == int(value) else str(value)


def _in_format(digits: str, parts: list[str]) -> str:
    places = parts.count("0")
    digits = digits.zfill(places)
    filling = iter([digits[: len(digits) - places + 1], *digits[len(digits) - places + 1 :]])
    return "".join(next(filling) if part == "0" else part.strip('"\\') for part in parts)
