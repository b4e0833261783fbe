"""Files to import, and a way to run the command."""

import io
import zipfile

import openpyxl

from enrollment.importing.management.commands.import_people import Command
from enrollment.importing.models import Content, Entry, Import, Photo
from enrollment.models import Capture, Consent
from enrollment.people.models import Group, Membership, Person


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


def import_people(path, preview=False):
    """The command's output. The test's database needs no preparing."""
    Command(stdout=(out := io.StringIO())).handle(path=path, consent="on paper", preview=preview)
    return out.getvalue()


def snapshot():
    models = (Person, Group, Membership, Consent, Capture)
    return [list(model.objects.order_by("id").values()) for model in models]


def leftovers():
    return [row for model in (Import, Entry, Photo, Content) for row in model.objects.values()]
