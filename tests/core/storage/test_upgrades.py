import shutil
import sqlite3
from contextlib import closing
from functools import cache, partial

import pytest
from filelock import FileLock

from core.storage.data_folder import MARKER
from tests.running import RunningSite, migrated_folder


@cache
def folder_with_a_key(parent):
    site = RunningSite(parent / "with-a-key", partial(migrated_folder, parent))
    site.copy_tables()
    site.command("create_api_key", "kept")
    return site.data_dir


@pytest.fixture
def stored(new_site, tmp_path):
    site = new_site(FACESITE_DATABASE_URL="", migrated=partial(folder_with_a_key, tmp_path.parent))
    site.copy_tables()
    return site


def run(site, sql):
    with closing(sqlite3.connect(site.data_dir / "facesite.sqlite3")) as connection, connection:
        return connection.execute(sql).fetchall()


def databases(site):
    return {path.name: path.read_bytes() for path in site.data_dir.iterdir() if path.suffix != ".lock"}


def test_data_from_a_newer_version_is_refused_untouched(stored):
    run(
        stored,
        "INSERT INTO django_migrations (app, name, applied) VALUES ('enrollment', '0099_x', '2030-01-01')",
    )
    before = databases(stored)

    done = stored.command("serve", check=False)

    assert "newer Facesite" in done.stderr
    assert databases(stored) == before


def test_a_failed_upgrade_changes_nothing_and_a_good_one_leaves_no_copy(stored):
    # Two migrations are due. The second fails while its table is in the way.
    run(stored, "DELETE FROM django_migrations WHERE app IN ('backup', 'sessions')")
    run(stored, "DROP TABLE backup_backupsettings")
    run(stored, "DROP TABLE backup_removal")

    assert "the data is as it was" in stored.command("create_api_key", "lost", check=False).stderr
    assert not run(stored, "SELECT 1 FROM sqlite_master WHERE name = 'backup_backupsettings'")

    run(stored, "DROP TABLE django_session")
    stored.command("create_api_key", "new")
    assert run(stored, "SELECT name FROM api_apikey") == [("kept",), ("new",)]
    assert set(databases(stored)) == {"facesite.sqlite3", MARKER}


def test_an_interrupted_upgrade_starts_again_from_its_copy(stored):
    shutil.copy(stored.data_dir / "facesite.sqlite3", stored.data_dir / "before-upgrade.sqlite3")
    run(stored, "DROP TABLE api_apikey")

    stored.command("create_api_key", "new")

    assert run(stored, "SELECT name FROM api_apikey") == [("kept",), ("new",)]
    assert set(databases(stored)) == {"facesite.sqlite3", MARKER}


def test_a_command_does_not_migrate_under_a_running_site(stored):
    run(stored, "DELETE FROM django_migrations WHERE app = 'backup'")
    run(stored, "DROP TABLE backup_backupsettings")
    run(stored, "DROP TABLE backup_removal")

    with FileLock(stored.data_dir / "serve.lock"):
        assert "Stop it" in stored.command("create_api_key", "new", check=False).stderr

    assert not run(stored, "SELECT 1 FROM sqlite_master WHERE name = 'backup_backupsettings'")


@pytest.mark.long
@pytest.mark.parametrize("loss", ["cut to nothing", "deleted", "cut to nothing under 0.1.0"])
def test_a_lost_database_is_never_started_afresh_nor_backed_up(stored, tmp_path, loss):
    stored.command("backup", backup := tmp_path / "site.zip")
    good, database = backup.read_bytes(), stored.data_dir / "facesite.sqlite3"
    database.unlink() if loss == "deleted" else database.write_bytes(b"")
    if "0.1.0" in loss:
        (stored.data_dir / MARKER).unlink()

    assert stored.command("backup", backup, check=False).returncode
    assert "has held a site" in stored.command("serve", check=False).stderr

    assert backup.read_bytes() == good
    stored.command("restore", backup, "--replace")
    assert run(stored, "SELECT name FROM api_apikey") == [("kept",)]
