"""Statements on one row, for what every camera frame runs.

The ORM takes several times longer to build these than the database takes to answer, even for a raw query.
The model's own fields still convert the values.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Field, Model

M = TypeVar("M", bound=Model)


def read(model: type[M], rest: str = "", *values: Any) -> M | None:
    """The first row that `SELECT ... FROM table` finds when `rest` follows it."""
    select, converters = _reading(model)
    with connection.cursor() as cursor:
        if not (found := cursor.execute(f"{select} {rest}", values).fetchone()):
            return None
    row = list(found)
    for index, column, convert in converters:
        row[index] = convert(row[index], column, connection)
    return model.from_db(connection.alias, (), row)


def insert(row: Model) -> None:
    """As `save` on a new row with a counted id."""
    fields, statement = _inserting(type(row))
    values = [field.get_db_prep_save(field.pre_save(row, add=True), connection) for field in fields]
    with connection.cursor() as cursor:
        [row.pk] = cursor.execute(statement, values).fetchone()
    row._state.adding = False


def update(model: type[Model], changes: dict[str, Any], **where: Any) -> bool:
    """Whether there was such a row."""
    pairs = [(_field(model, name), value) for name, value in (*changes.items(), *where.items())]
    terms = [f"{_names([field])} = %s" for field, _ in pairs]
    setting, matching = ", ".join(terms[: len(changes)]), " AND ".join(terms[len(changes) :])
    values = [field.get_db_prep_save(value, connection) for field, value in pairs]
    with connection.cursor() as cursor:
        cursor.execute(f"UPDATE {model._meta.db_table} SET {setting} WHERE {matching}", values)
        return cursor.rowcount > 0


def _field(model: type[Model], name: str) -> Field:
    return next(field for field in model._meta.concrete_fields if field.name == name)


@cache
def _reading(model: type[Model]) -> tuple[str, list[tuple[int, Any, Callable[..., Any]]]]:
    fields = list(model._meta.concrete_fields)
    converters = [
        (index, column, convert)
        for index, column in enumerate(field.cached_col for field in fields)
        for convert in connection.ops.get_db_converters(column) + column.get_db_converters(connection)
    ]
    return f"SELECT {_names(fields)} FROM {model._meta.db_table}", converters


@cache
def _inserting(model: type[Model]) -> tuple[list[Field], str]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    places = ", ".join(["%s"] * len(fields))
    return fields, f"INSERT INTO {model._meta.db_table} ({_names(fields)}) VALUES ({places}) RETURNING id"


def _names(fields: list[Field]) -> str:
    return ", ".join(connection.ops.quote_name(str(field.column)) for field in fields)
