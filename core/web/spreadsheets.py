"""Tables as CSV or xlsx downloads, of any length in little memory."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime
from decimal import Decimal
from itertools import chain, islice
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any

from django.conf import settings
from django.http import FileResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from xlsxwriter import Workbook

from core.web.errors import Refusal

Row = Sequence[Any]  # text, numbers, dates, datetimes (shown as they are, in their own zone) and None

BATCH_ROWS = 500
AS_THEY_ARE = frozenset({int, date, type(None)})  # in CSV
SEPARATORS = {",": ",", ";": ";", "tab": "\t"}
SHEET_ROWS = 1_048_575  # Excel's limit, less the header; more rows go on further sheets
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
SCRATCH = "download-"  # starts the name of the folder in which an xlsx file is put together
CREATED = datetime(2000, 1, 1, tzinfo=UTC)  # a fixed time, so that equal tables give equal xlsx files
NUMBER_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    Decimal: "0.00",
    int: "General",
    float: "General",
}

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+"
# Text that a spreadsheet would run as a formula, or turn into a number, date, time or truth value.
_REINTERPRETED = re.compile(
    r"\s*[=+\-@#'＝＋－＠]|(?:true|false)$|"
    r"(?![1-9][0-9]{0,10}$)(?=.*\d)"  # a short whole number is shown as it was typed
    rf"(?:[\d\W]|(?<=[\d. ])(?:e|t|[ap]m?)|{_MONTH})+$",
    re.IGNORECASE,
)


def download(
    file_format: str, stem: str, header: Row, rows: Iterable[Row], separator: str = ",", decimal: str = "."
) -> StreamingHttpResponse:
    if file_format not in ("csv", "xlsx"):
        raise Refusal("invalid", _("The format must be csv or xlsx."))
    if separator not in SEPARATORS or decimal not in (".", ","):
        raise Refusal(
            "invalid", _("Choose a comma, semicolon or tab between cells, and a point or comma in decimals.")
        )
    titles = [str(title) for title in header]
    if file_format == "csv":
        lines = _csv(titles, iter(rows), SEPARATORS[separator], decimal)
        response = StreamingHttpResponse(lines, content_type="text/csv; charset=utf-8")
    else:
        response = FileResponse(_xlsx(titles, iter(rows)), content_type=XLSX)
    response["Content-Disposition"] = content_disposition_header(True, f"{stem}.{file_format}") or ""
    return response


def _csv(header: Row, rows: Iterator[Row], separator: str, decimal: str) -> Iterator[str]:
    yield "\ufeff"  # without it Excel reads the file in the computer's legacy encoding
    rows = chain([header], rows)
    while batch := list(islice(rows, BATCH_ROWS)):
        text = io.StringIO()
        writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL)
        writer.writerows(
            [v if type(v) in AS_THEY_ARE else _csv_cell(v, decimal) for v in row] for row in batch
        )
        yield text.getvalue()


def _csv_cell(value: Any, decimal: str) -> Any:
    if isinstance(value, str):
        # CSV has no types. A leading tab makes a cell text, and unlike an apostrophe it is not seen.
        return f"\t{value}" if value and _REINTERPRETED.match(value) else value
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")[:19]
    if decimal != "." and isinstance(value, Decimal | float):
        return str(value).replace(".", decimal)
    return value


def _xlsx(header: Row, rows: Iterator[Row]) -> IO[bytes]:
    """A file with no name. The library's own files are gone before the download starts."""
    file = TemporaryFile(dir=settings.DATA_DIR)  # noqa: SIM115 (the response closes it)
    with (
        TemporaryDirectory(prefix=SCRATCH, dir=settings.DATA_DIR) as scratch,
        Workbook(file, {"constant_memory": True, "tmpdir": scratch, "remove_timezone": True}) as book,
    ):
        book.set_properties({"created": CREATED})
        styles = {kind: book.add_format({"num_format": code}) for kind, code in NUMBER_FORMATS.items()}
        text, bold = book.add_format({"num_format": "@"}), book.add_format({"bold": True})
        while (ahead := list(islice(rows, 1))) or not book.worksheets():
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(header) - 1, 20)
            for column, title in enumerate(header):
                sheet.write_string(0, column, title, bold)
            for number, row in enumerate(islice(chain(ahead, rows), SHEET_ROWS), 1):
                for column, value in enumerate(row):
                    if type(value) in styles:
                        sheet.write(number, column, value, styles[type(value)])
                    elif value:
                        sheet.write_string(number, column, str(value), text)
    file.seek(0)
    return file
