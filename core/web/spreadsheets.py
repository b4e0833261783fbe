"""Tables as CSV or xlsx downloads. Rows are sent as they come, and nothing touches the disk.

The xlsx libraries hold a whole sheet in memory or in a temporary file, so its few parts are written here.
"""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from html import escape
from itertools import chain, islice
from typing import Any

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from core.web.errors import Refusal

Row = Sequence[Any]  # text, numbers, dates, datetimes (shown as they are, in their own zone) and None

BATCH_ROWS = 500
SHEET_ROWS = 1_048_575  # Excel's limit, less the header; more rows go on further sheets
OFFICE = "application/vnd.openxmlformats-officedocument.spreadsheetml"

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+"
# Text that a spreadsheet would run as a formula, or turn into a number, date, time or truth value.
_REINTERPRETED = re.compile(
    r"\s*[=+\-@#'＝＋－＠]|(?:true|false)$|"
    r"(?![1-9][0-9]{0,10}$)(?=.*\d)"  # a short whole number is shown as it was typed
    rf"(?:[\d\W]|(?<=[\d. ])(?:e|t|[ap]m?)|{_MONTH})+$",
    re.IGNORECASE,
)
# What XML cannot hold, and text that looks like the escape for it.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")

_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_DAY = timedelta(days=1)
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_DATE, _DATETIME, _DECIMAL, _TEXT, _BOLD = range(1, 6)
_STYLES = (
    f'<styleSheet {_MAIN}><numFmts><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd"/>'
    '<numFmt numFmtId="165" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss"/></numFmts>'
    '<fonts><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>'
    "</fills><borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf/>"
    + "".join(f'<xf numFmtId="{number}" applyNumberFormat="1"/>' for number in (164, 165, 2, 49))
    + '<xf fontId="1" applyFont="1"/></cellXfs>'
    '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)


def download(file_format: str, stem: str, header: Row, rows: Iterable[Row]) -> StreamingHttpResponse:
    if file_format not in ("csv", "xlsx"):
        raise Refusal("invalid", _("The format must be csv or xlsx."))
    titles = [str(title) for title in header]
    if file_format == "csv":
        response = StreamingHttpResponse(_csv(titles, iter(rows)), content_type="text/csv; charset=utf-8")
    else:
        response = StreamingHttpResponse(_xlsx(titles, iter(rows)), content_type=f"{OFFICE}.sheet")
    response["Content-Disposition"] = content_disposition_header(True, f"{stem}.{file_format}") or ""
    return response


def _batches(rows: Iterator[Row]) -> Iterator[list[Row]]:
    return iter(lambda: list(islice(rows, BATCH_ROWS)), [])


def _csv(header: Row, rows: Iterator[Row]) -> Iterator[str]:
    yield "\ufeff"  # without it Excel reads the file in the computer's legacy encoding
    for batch in _batches(chain([header], rows)):
        text = io.StringIO()
        csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(_csv_cell, row) for row in batch)
        yield text.getvalue()


def _csv_cell(value: Any) -> Any:
    if isinstance(value, str):
        # CSV has no types. A leading tab makes a cell text, and unlike an apostrophe it is not seen.
        return f"\t{value}" if _REINTERPRETED.match(value) else value
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")[:19]
    return value


class _Pipe(io.RawIOBase):
    """Cannot seek, which makes `zipfile` write strictly forwards."""

    def __init__(self) -> None:
        self.parts: list[bytes] = []

    def write(self, data: Any) -> int:
        self.parts.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        parts, self.parts = self.parts, []
        return b"".join(parts)


def _xlsx(header: Row, rows: Iterator[Row]) -> Iterator[bytes]:
    pipe, sheets = _Pipe(), 0
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        while (ahead := list(islice(rows, 1))) or not sheets:
            sheets += 1
            with archive.open(f"xl/sheet{sheets}.xml", "w") as sheet:
                for xml in _sheet(header, islice(chain(ahead, rows), SHEET_ROWS)):
                    sheet.write(xml.encode())
                    if data := pipe.drain():
                        yield data
        for name, xml in _workbook(range(1, sheets + 1)).items():
            archive.writestr(name, xml)
    yield pipe.drain()


def _sheet(header: Row, rows: Iterator[Row]) -> Iterator[str]:
    titles = "".join(_text_cell(title, _BOLD) for title in header)
    yield (
        f'<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f'<cols><col min="1" max="{len(header)}" width="20" customWidth="1"/></cols>'
        f"<sheetData><row>{titles}</row>"
    )
    for batch in _batches(rows):
        yield "".join(f"<row>{''.join(map(_xlsx_cell, row))}</row>" for row in batch)
    yield "</sheetData></worksheet>"


def _xlsx_cell(value: Any) -> str:
    if value is None or value == "":
        return "<c/>"
    if isinstance(value, str):
        return _text_cell(value, _TEXT)
    if isinstance(value, datetime):
        return f'<c s="{_DATETIME}"><v>{(value.replace(tzinfo=UTC, microsecond=0) - _EPOCH) / _DAY}</v></c>'
    if isinstance(value, date):
        return f'<c s="{_DATE}"><v>{(value - _EPOCH.date()).days}</v></c>'
    if isinstance(value, Decimal):
        return f'<c s="{_DECIMAL}"><v>{value}</v></c>'
    return f"<c><v>{value}</v></c>" if isinstance(value, int | float) else _text_cell(str(value), _TEXT)


def _text_cell(text: str, style: int) -> str:
    written = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text, quote=False))
    return f'<c s="{style}" t="inlineStr"><is><t xml:space="preserve">{written}</t></is></c>'


def _workbook(sheets: range) -> dict[str, str]:
    parts = {f"sheet{number}": "worksheet" for number in sheets} | {"styles": "styles"}
    types = "".join(
        f'<Override PartName="/xl/{name}.xml" ContentType="{OFFICE}.{kind}+xml"/>'
        for name, kind in (parts | {"workbook": "sheet.main"}).items()
    )
    tabs = "".join(f'<sheet name="Sheet{n}" sheetId="{n}" r:id="sheet{n}"/>' for n in sheets)
    return {
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
            f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>'
        ),
        "_rels/.rels": _relationships({"workbook": "officeDocument"}, "xl/"),
        "xl/_rels/workbook.xml.rels": _relationships(parts),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATION}"><sheets>{tabs}</sheets></workbook>',
        "xl/styles.xml": _STYLES,
    }


def _relationships(parts: dict[str, str], folder: str = "") -> str:
    links = "".join(
        f'<Relationship Id="{name}" Type="{_RELATION}/{kind}" Target="{folder}{name}.xml"/>'
        for name, kind in parts.items()
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'
