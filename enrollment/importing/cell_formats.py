"""What calamine does not give: how a workbook shows its numbers, and an ods file's merged cells."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from xml.etree import ElementTree
from zipfile import ZipFile

import xlrd

FORMAT_PART = re.compile(r'"[^"]*"|\\.|.')
PADDED = re.compile(r"([^\d.,+-][^\d.,]*)?0\d+")  # 00042 or S-0042
ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
ODS_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"

Cell = tuple[int, int]  # a row and a column, from 0
Formats = dict[Cell, list[str]]  # each a list of “0” for a digit, and fixed text


@dataclass
class Looks:
    formats: Formats = field(default_factory=dict)
    merges: list[tuple[Cell, Cell]] = field(default_factory=list)  # the first and last cell of each


def of_ods_sheet(package: ZipFile, title: str, columns: int) -> Looks:
    """An ods file holds each cell's text beside its value, and a run of equal rows or cells only once."""
    looks, number, wanted = Looks(), 0, False
    for event, element in ElementTree.iterparse(package.open("content.xml"), ["start", "end"]):
        if (event, element.tag) == ("start", f"{ODS_TABLE}table"):
            number, wanted = 0, element.get(f"{ODS_TABLE}name") == title
        elif (event, element.tag) == ("end", f"{ODS_TABLE}table-row"):
            column = 0
            for cell in element if wanted else ():
                if (spanned := _count(cell, "rows-spanned")) > 1:
                    looks.merges.append(((number, column), (number + spanned - 1, column)))
                after = column + _count(cell, "columns-repeated")
                if cell.get(ODS_VALUE_TYPE) == "float" and PADDED.fullmatch(
                    shown := "".join(cell.itertext())
                ):
                    parts = ["0" if letter.isdigit() else letter for letter in shown]
                    looks.formats |= {(number, one): parts for one in range(column, min(after, columns))}
                column = after
            number += _count(element, "rows-repeated")
            element.clear()
    return looks


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{ODS_TABLE}number-{what}", 1))


def of_xlsx_sheet(package: ZipFile, title: str) -> Formats:
    """The cells whose format is only zeros and fixed text."""
    if "xl/styles.xml" not in package.namelist():
        return {}
    styles = ElementTree.fromstring(package.read("xl/styles.xml"))
    padding = {
        custom.get("numFmtId"): parts
        for custom in styles.iterfind("{*}numFmts/{*}numFmt")
        if (parts := _padding(custom.get("formatCode", "")))
    }
    if not padding:
        return {}
    by_style = {
        str(i): padding.get(xf.get("numFmtId")) for i, xf in enumerate(styles.iterfind("{*}cellXfs/*"))
    }
    links = _elements(package, "xl/_rels/workbook.xml.rels", "Relationship")
    targets = {link["Id"]: str(PurePosixPath("/xl", link["Target"]))[1:] for link in links}
    tab = next(tab for tab in _elements(package, "xl/workbook.xml", "sheet") if tab["name"] == title)
    part = next(targets[value] for name, value in tab.items() if name.endswith("}id"))
    return {
        place: found for place, style in _styles_of_cells(package, part) if (found := by_style.get(style))
    }


def of_xls_sheet(data: bytes, title: str) -> Formats:
    """The cells whose format is only zeros and fixed text."""
    with xlrd.open_workbook(
        file_contents=data,
        logfile=io.StringIO(),
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,  # harmless overlaps in the container, which some exporters write
    ) as book:
        padding = {key: _padding(one.format_str or "") for key, one in book.format_map.items()}
        by_style = [padding.get(style.format_key) for style in book.xf_list]
        if not any(by_style):
            return {}
        sheet = book.sheet_by_name(title)
        return {
            (row, column): parts
            for row in range(sheet.nrows)
            for column in range(sheet.row_len(row))
            if (parts := by_style[sheet.cell_xf_index(row, column)])
        }


def _padding(code: str) -> list[str]:
    """The parts of a number format such as 00000 or "S-"0000. Empty for any other, and for a plain 0."""
    parts = FORMAT_PART.findall(code.split(";")[0])
    pads = "0" in parts and len(parts) > 1 and all(len(part) > 1 or part in "0- " for part in parts)
    return parts if pads else []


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
