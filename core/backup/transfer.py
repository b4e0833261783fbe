"""Copying a whole site between SQLite and PostgreSQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import AutoField, Model

BATCH = 200
ALIAS = "backup"


@contextmanager
def sqlite_file(path: Path) -> Iterator[BaseDatabaseWrapper]:
    """A second database that the ORM can use, for this thread alone."""
    from django.db.backends.sqlite3.base import DatabaseWrapper

    options = {"init_command": "PRAGMA secure_delete=ON"}  # it may become the site's database
    config = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}
    database = DatabaseWrapper(
        connections.configure_settings({DEFAULT_DB_ALIAS: config})[DEFAULT_DB_ALIAS], ALIAS
    )
    connections[ALIAS] = database
    try:
        yield database
    finally:
        database.close()
        del connections[ALIAS]


def copy_rows(source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """Replace all of `target` with one consistent moment of `source`. Both must be fully migrated."""
    models = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    with transaction.atomic(source.alias), transaction.atomic(target.alias):
        if source.vendor == "postgresql":
            source.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        target.ops.execute_sql_flush(
            target.ops.sql_flush(no_style(), [model._meta.db_table for model in models])
        )
        for model in models:
            rows = model._base_manager.using(source.alias).defer(None).order_by().iterator(BATCH)
            while batch := list(islice(rows, BATCH)):
                model._base_manager.using(target.alias).bulk_create(batch)
            if isinstance(model._meta.pk, AutoField):
                _carry_last_id(model, source, target)


def _carry_last_id(model: type[Model], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """Copy the table's id counter, so that the id of an erased person is never given out again."""
    table = model._meta.db_table
    read = {
        "sqlite": "SELECT max(seq) FROM sqlite_sequence WHERE name = %s",
        "postgresql": "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id')::regclass)",
    }
    with source.cursor() as reader, target.cursor() as writer:
        reader.execute(read[source.vendor], [table])
        if not (last := reader.fetchone()[0]):
            return
        if target.vendor == "postgresql":
            writer.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
        else:
            writer.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            writer.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
