"""A CSV file or a workbook as tables of text."""

import codecs
import csv
import io
import re
import threading
from collections.abc import Iterator

import chardet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from enrollment.importing import workbooks
from enrollment.importing.archives import open_zip
from enrollment.importing.reasons import UnreadableError
from enrollment.importing.text import MAX_NAME, tidy
from vision import confined

Table = Iterator[tuple[int, list[str]]]  # the rows that are not empty, each with its number

# What a user can choose for a file that is not Unicode.
ENCODINGS = {
    "cp1252": gettext_lazy("Western European"),
    "cp1250": gettext_lazy("Central European"),
    "cp1257": gettext_lazy("Baltic"),
    "cp1254": gettext_lazy("Turkish"),
    "cp1251": gettext_lazy("Cyrillic"),
    "cp1253": gettext_lazy("Greek"),
    "cp1255": gettext_lazy("Hebrew"),
    "cp1256": gettext_lazy("Arabic"),
    "cp874": gettext_lazy("Thai"),
    "cp932": gettext_lazy("Japanese"),
    "gb18030": gettext_lazy("Simplified Chinese"),
    "big5hkscs": gettext_lazy("Traditional Chinese"),
    "cp949": gettext_lazy("Korean"),
    "mac-roman": gettext_lazy("Western European, from an old Mac"),
    "cp850": gettext_lazy("Western European, from MS-DOS"),
}
# What chardet may answer. The two rarest are left out, or it would misread more short Windows-1252 files.
DETECTED = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "iso8859-9"),
    *(name for name in ENCODINGS if name not in ("mac-roman", "cp850")),
]

XLS_START = b"\xd0\xcf\x11\xe0"
MARKUP = re.compile(r"\s*<(\?xml|!doctype|html|head|meta|style|table|div)\b", re.IGNORECASE)
DECLARED_DELIMITER = re.compile(r"""\ufeff?"?sep=([^"\r\n ])[^\r\n]*""", re.IGNORECASE)  # Excel's first line
DELIMITERS = ",;\t|"
PROTECTED = re.compile(r"""^="(.*)"$|^'([\d=+@-].*)$""")
MAX_CELL = 2000  # characters; composing accents takes the square of a text's length
MAX_ROW = 500_000  # characters; a row of millions of cells would be split in one go
MAX_LINES = 2**20  # as in a spreadsheet, with the empty ones
WORKBOOK_MEMORY = 340 * 10**6

_reading_workbook = threading.Lock()


def is_workbook(data: bytes) -> bool:
    return data.startswith((workbooks.ZIP_START, XLS_START))


def decode(data: bytes, chosen: str = "") -> tuple[str, str]:
    """The text, and the name of its encoding, unless it is plain ASCII."""
    try:
        codec = codecs.lookup(chosen or _detected(data) or "")
        text = data.decode(codec.name).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise UnreadableError(
            _("The file is not a spreadsheet, or not text in that encoding. Save it as xlsx or CSV UTF-8.")
        ) from error
    return text, "" if text.isascii() else codec.name


def _detected(data: bytes) -> str | None:
    return chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=DETECTED, prefer_superset=True, compat_names=False
    )["encoding"]


def readings_of_csv(text: str) -> list[Table]:
    """The file as each delimiter would split it. The header shows which is right."""
    if MARKUP.match(text):
        raise UnreadableError(
            _("The file is a web page or XML. Open it in a spreadsheet, and save it as xlsx.")
        )
    delimiters = DELIMITERS
    if declared := DECLARED_DELIMITER.match(text):
        text, delimiters = text[declared.end() :], declared[1] + delimiters
    data = text.encode()
    return [_split(data, delimiter) for delimiter in dict.fromkeys(delimiters)]


def sheets_of_workbook(data: bytes) -> dict[str, Table]:
    """The visible sheets, by title."""
    if data.startswith(workbooks.ZIP_START):
        open_zip(io.BytesIO(data))
    try:
        with _reading_workbook:  # confined: one cell in a far corner makes the reader ask for gigabytes
            sheets = confined.call(workbooks.visible_sheets, data, memory=WORKBOOK_MEMORY)
    except Exception as error:  # the readers raise nearly every kind, and do not tell the causes apart
        raise UnreadableError(
            _(
                "The workbook is damaged, has a password, is not an xlsx, xls or ods file, or is too "
                "large to read. Copy the roster's cells into a new workbook, or save it as CSV."
            )
        ) from error
    return {title: _split(text, ",") for title, text in sheets.items()}


def _split(text: bytes, delimiter: str) -> Table:
    number = size = 0

    def lines() -> Iterator[str]:
        nonlocal size
        for line in io.TextIOWrapper(io.BytesIO(text), "utf-8"):
            if (size := size + len(line)) > MAX_ROW:
                raise csv.Error
            if number >= MAX_LINES:
                raise UnreadableError(_("The roster has too many rows. Delete the empty ones."))
            yield line

    try:
        for cells in csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True):
            number, size = number + 1, 0
            if "".join(cells).strip() and any(row := list(map(_cell, cells[: workbooks.MAX_COLUMNS]))):
                yield number, row
    except csv.Error as error:
        raise UnreadableError(
            _("Row %d is far too long, or has a quotation mark that is out of place.") % (number + 1)
        ) from error


def _cell(text: str) -> str:
    """Without the ="007" or '007 that keeps a spreadsheet from changing a value."""
    if len(text := text.strip()) > MAX_CELL:
        return tidy(text[:MAX_NAME]).ljust(MAX_CELL, "…")  # still too long for any field
    return text and tidy(PROTECTED.sub(r"\1\2", text))
