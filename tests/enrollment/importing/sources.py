"""Files to import, and a way to run the command."""

import io
import zipfile

import openpyxl
import xlwt
from django.core.management import CommandError

from enrollment.importing.management.commands.import_people import Command
from enrollment.importing.models import Entry, Import, Photo, Picture, RosterFile
from enrollment.models import Capture, Consent
from enrollment.people.models import Group, Membership, Person

FAILED = "exit 1"


def workbook(*sheets, number_format=None, merged=None):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for cell in sheet["B"] if number_format else ():
            cell.number_format = number_format
        if merged:
            sheet.merge_cells(merged)
    book.save(file := io.BytesIO())
    return file.getvalue()


def xls(rows, number_format="General"):
    sheet = (book := xlwt.Workbook()).add_sheet("People")
    for number, row in enumerate(rows):
        for column, value in enumerate(row):
            sheet.write(number, column, value, xlwt.easyxf(num_format_str=number_format))
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods(rows):
    """A cell that starts with “<” is taken as its XML."""
    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    lines = ("".join(cell if cell[:1] == "<" else text.format(cell) for cell in row) for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        + '<table:table table:name="People">'
        + "".join(f"<table:table-row>{line}</table:table-row>" for line in lines)
        + "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    kind = b"application/vnd.oasis.opendocument.spreadsheet"
    return zipped(
        {"mimetype": kind, "META-INF/manifest.xml": b"<manifest/>", "content.xml": content.encode()}
    )


def _bytes(content):
    return content if isinstance(content, bytes) else content.read_bytes()


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, _bytes(content))
    return file.getvalue()


def folder(path, files):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(_bytes(content))
    return path


def import_people(path, *flags, preview=False):
    """The command's output, which ends in FAILED if it reported and then failed. It needs no data folder."""
    command = Command(stdout=(out := io.StringIO()))
    parser = command.create_parser("facesite", "import_people")
    options = vars(parser.parse_args([str(path), "--consent", "on paper", *flags]))
    try:
        command.handle(**options | {"preview": preview})
    except CommandError:
        if not out.getvalue():
            raise
        return out.getvalue() + FAILED
    return out.getvalue()


def snapshot():
    models = (Person, Group, Membership, Consent, Capture)
    return [list(model.objects.order_by("id").values()) for model in models]


def leftovers():
    return [row for model in (Import, Entry, Photo, Picture, RosterFile) for row in model.objects.values()]
