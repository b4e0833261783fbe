"""A backup is sound before it takes its name, and takes no other's place."""

import sqlite3
from contextlib import closing
from datetime import date
from types import SimpleNamespace

import pytest
from django.conf import settings

from core.backup import writing
from core.backup.models import BackupSettings
from core.storage import scratch
from tests.privacy.traces import on_sqlite, search
from tests.running import wait_for
from tests.visitor import Visitor

pytestmark = pytest.mark.django_db(transaction=True, databases="__all__")

KILLED_WHILE_CHECKING = """
import os
from django.core.management import call_command
from core.backup import archive
archive.unpack = lambda *files: os.kill(os.getpid(), 9)
call_command("backup", "{file}")
"""


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.glob("*.zip")}


def test_a_name_that_is_used_again_keeps_its_earlier_backups(tmp_path):
    BackupSettings.change(keep=2)
    file, made = tmp_path / "site[1].zip", []
    for _ in range(4):
        writing.write_named(file)
        made.append(file.read_bytes())

    assert len(set(made)) == 4
    assert sorted(contents(tmp_path).values()) == sorted(made[1:])
    assert len(list(tmp_path.iterdir())) == 3


def test_nightly_backups_are_kept_by_day_in_the_order_in_which_they_were_made(tmp_path):
    BackupSettings.change(keep=2)
    for day in ("2099-01-01", "2027-03-01", "2027-03-02", "2027-03-02"):
        writing.write_nightly(tmp_path, date.fromisoformat(day))

    assert set(contents(tmp_path)) == {f"facesite-nightly-2027-03-{end}.zip" for end in ("01", "02", "02-2")}


@on_sqlite
def test_a_backup_never_fills_the_disk_of_the_database(tmp_path, monkeypatch):
    monkeypatch.setattr(writing.shutil, "disk_usage", lambda folder: SimpleNamespace(free=1000))

    with pytest.raises(OSError, match="needs room"):
        writing.write_named(tmp_path / "site.zip")

    assert not list(tmp_path.iterdir())


def test_a_copy_that_is_in_use_is_no_leftover():
    with scratch.scratch_folder() as folder:
        assert not scratch.remove_leftovers() and folder.exists()
    folder.mkdir()
    assert scratch.remove_leftovers() and not list(settings.DATA_DIR.glob(f"{scratch.PREFIX}*"))


@pytest.mark.long
def test_a_damaged_database_or_a_killed_backup_leaves_the_good_one_alone(new_site, tmp_path):
    site, file = new_site(FACESITE_DATABASE_URL=""), tmp_path / "backups" / "site.zip"
    file.parent.mkdir()
    site.command("create_api_key", "a telling name")
    site.command("backup", file)
    good = contents(file.parent)

    assert site.command("shell", "-c", KILLED_WHILE_CHECKING.format(file=file), check=False).returncode == -9
    assert [name for name, _ in search(file.parent, [b"a telling name"])] == ["site.zip"]

    with closing(sqlite3.connect(site.data_dir / "facesite.sqlite3")) as database:
        database.executescript(
            "CREATE INDEX wrong ON api_apikey (name); PRAGMA writable_schema = ON;"
            "UPDATE sqlite_master SET sql = replace(sql, '(name)', '(scopes)') WHERE name = 'wrong'"
        )
    assert "The database is damaged" in site.command("backup", file, check=False).stderr
    assert contents(file.parent) == good and list(file.parent.iterdir()) == [file]
    assert not list(site.data_dir.glob(f"{scratch.PREFIX}*"))


@pytest.mark.long
def test_a_restored_copy_leaves_the_backups_of_the_original_alone(site, new_site, tmp_path):
    (folder := tmp_path / "nightly").mkdir()
    Visitor(site).set_up().submit("/settings/backups", {"folder": folder, "keep": 1})
    [backup] = wait_for(lambda: list(folder.glob("*.zip")))
    site.stop()
    (folder / "facesite-nightly-2020-01-01.zip").write_bytes(backup.read_bytes())
    before = contents(folder)

    (copy := new_site()).command("restore", backup)
    (admin := Visitor(copy.start())).log_in("admin")
    admin.submit("/settings/backups", {"folder": folder, "keep": 1})
    wait_for(lambda: "data-refresh" not in admin.open("/settings/backups").text)

    assert contents(folder).items() > before.items()
    assert "from before a restore" in admin.open("/settings/backups").text
