"""Everything that is held about one person, as a zip. It is built in memory, and so leaves no file behind."""

import io
import json
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import F, Field, QuerySet
from django.utils.translation import gettext as _

from enrollment.people.models import Person
from enrollment.people.registry import personal_data

WITHHELD = ("hash", "held_for", "other")  # a PIN or a link, and whom the person resembles
JPEG_START = b"\xff\xd8\xff"


def zip_of(person: Person) -> io.BytesIO:
    explanation = _(
        "Each JSON file holds one table's rows about this person, with times in UTC. "
        "The folders hold the pictures of their face, and the measurements made from them."
    )
    with ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("README.txt", explanation)
        for data in personal_data():
            for rows in data.export(person):
                _write_table(archive, rows)
    buffer.seek(0)
    return buffer


def _write_table(archive: ZipFile, rows: QuerySet[Any]) -> None:
    table = rows.model._meta
    name = str(table.verbose_name_raw).replace(" ", "-")
    fields = [field for field in table.fields if not any(word in field.name for word in WITHHELD)]
    names = {f"{field.name}_name": F(f"{field.name}__name") for field in fields if _is_named(field)}
    records = list(rows.order_by("pk").values(*(field.attname for field in fields), **names))
    for record in records:
        for column, value in record.items():
            if isinstance(value, bytes | memoryview):
                kind = "jpg" if bytes(value[:3]) == JPEG_START else "bin"
                record[column] = f"{name}/{record[table.pk.attname]}-{column}.{kind}"
                archive.writestr(record[column], bytes(value))
    if records:
        archive.writestr(
            f"{name}.json", json.dumps(records, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1)
        )


def _is_named(field: "Field[Any, Any]") -> bool:
    """Whether it points to a kind of leave, a place or the like, whose id alone would say nothing."""
    target: Any = field.related_model
    return target not in (None, Person) and any(each.name == "name" for each in target._meta.fields)
