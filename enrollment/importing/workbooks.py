"""A workbook's sheets as CSV. It runs confined, so it must not import Django."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, time, timedelta
from pathlib import PurePosixPath
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

MAX_COLUMNS = 200
MAX_TEXT_BYTES = 30 * 2**20
MANGLED = "#VALUE!"  # stands for a cell that was typed as text and stored as something else
FORMAT_PART = re.compile(r'"[^"]*"|\\.|.')

Formats = dict[tuple[int, int], list[str]]  # by row and column, from 0


def visible_sheets(data: bytes) -> dict[str, bytes]:
    """By title, as UTF-8 with a row for each of the sheet's."""
    book, package = CalamineWorkbook.from_filelike(io.BytesIO(data)), ZipFile(io.BytesIO(data))
    sheets, size = {}, 0
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
            csv.writer(text := io.StringIO()).writerows(_rows(sheet, _padded_cells(package, about.name)))
            sheets[about.name] = text.getvalue().encode()
            if (size := size + len(sheets[about.name])) > MAX_TEXT_BYTES:
                raise MemoryError
    return sheets


def _rows(sheet: CalamineSheet, formats: Formats) -> Iterator[list[str]]:
    if not sheet.start or sheet.start[1] >= MAX_COLUMNS:
        return
    merges = defaultdict(list)
    for (first, column), (last, _) in sheet.merged_cell_ranges:
        merges[first].append((column, last))
    above: dict[int, tuple[int, str]] = {}  # by column, a merged cell's last row and its text
    margin = [""] * sheet.start[1]
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for number, values in enumerate(rows):
        if values.count("") == len(values):
            yield []
            continue
        cells = enumerate([*margin, *values][:MAX_COLUMNS])
        row = [_shown(value, formats.get((number, column))) for column, value in cells]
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


def _padded_cells(package: ZipFile, title: str) -> Formats:
    """The cells whose format is only zeros and fixed text. Calamine gives values without their formats."""
    if "xl/styles.xml" not in package.namelist():
        return {}
    styles = ElementTree.fromstring(package.read("xl/styles.xml"))
    padding = {}
    for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
        code = FORMAT_PART.findall(custom.get("formatCode", "").split(";")[0])
        if "0" in code and all(len(part) > 1 or part in "0- " for part in code):
            padding[custom.get("numFmtId")] = code
    if not padding:
        return {}
    by_style = {
        str(i): padding.get(xf.get("numFmtId")) for i, xf in enumerate(styles.iterfind("{*}cellXfs/*"))
    }
    links = _elements(package, "xl/_rels/workbook.xml.rels", "Relationship")
    parts = {link["Id"]: str(PurePosixPath("/xl", link["Target"]))[1:] for link in links}
    tab = next(tab for tab in _elements(package, "xl/workbook.xml", "sheet") if tab["name"] == title)
    part = next(parts[value] for name, value in tab.items() if name.endswith("}id"))
    return {
        place: found for place, style in _styles_of_cells(package, part) if (found := by_style.get(style))
    }


def _elements(package: ZipFile, part: str, tag: str) -> list[dict[str, str]]:
    return [found.attrib for found in ElementTree.fromstring(package.read(part)).iterfind(f".//{{*}}{tag}")]


def _styles_of_cells(package: ZipFile, part: str) -> Iterator[tuple[tuple[int, int], str]]:
    """A row or cell that does not state its place follows the one before it."""
    number = 0
    for _event, row in ElementTree.iterparse(package.open(part)):
        if row.tag.endswith("}row"):
            number, column = int(row.get("r", number + 1)), 0
            for cell in row:
                letters = reversed(cell.get("r", "").rstrip("0123456789"))
                column = sum((int(letter, 36) - 9) * 26**i for i, letter in enumerate(letters)) or column + 1
                if len(cell):
                    yield (number - 1, column - 1), cell.get("s", "0")
            row.clear()
