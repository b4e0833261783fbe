import sqlite3
import threading
import zipfile
from contextlib import closing
from datetime import timedelta

import psycopg
import pytest
from django.core.management import CommandError
from django.utils import timezone

from core.backup import archive, restoring
from core.backup.models import BackupSettings
from core.backup.tasks import back_up_nightly
from tests.faces import COLLINS, HOPPER
from tests.running import wait_for


def contents(site):
    people = site.api("GET", "people", params={"limit": 1000}).json()["results"]
    return [(person["id"], person["name"]) for person in people], site.api(
        "GET", "history?limit=1000"
    ).json()["results"]


def identify(site):
    return site.api("POST", "identify", files={"image": HOPPER.read_bytes()}).json()


def test_a_backup_under_load_restores_the_same_site(site, new_site, tmp_path):
    site.enroll("Grace Hopper", HOPPER)
    site.enroll("Eileen Collins", COLLINS)
    answer = identify(site)
    people_before, history_before = contents(site)
    done, made = threading.Event(), []

    def load():
        while not done.wait(0.05):
            made.append(site.enroll(f"Person {len(made)}", wait=False))
            identify(site)

    writer = threading.Thread(target=load)
    writer.start()
    wait_for(lambda: made)
    site.command("backup", tmp_path / "site.zip")
    done.set()
    writer.join()
    people_after, history_after = contents(site)

    copy = new_site()
    copy.command("restore", tmp_path / "site.zip")
    copy.session = site.session
    people, history = contents(copy.start())

    assert len(people) > len(people_before)
    assert people == people_after[: len(people)]
    assert all(entry in history for entry in history_before)
    assert all(entry in history_after for entry in history)
    assert identify(copy) == answer
    assert "Stop it first" in copy.command("restore", tmp_path / "site.zip", "--replace", check=False).stderr


@pytest.mark.long
def test_restore_checks_first_and_overwrites_only_when_told(new_site, tmp_path):
    site, good, flipped = new_site(FACESITE_DATABASE_URL=""), tmp_path / "good.zip", tmp_path / "flipped.zip"
    assert "There is no site" in site.command("backup", good, check=False).stderr
    site.command("create_api_key", "first")
    site.command("backup", good)
    site.command("create_api_key", "second")
    data = bytearray(good.read_bytes())
    data[len(data) // 2] ^= 1
    flipped.write_bytes(data)
    database = site.data_dir / "facesite.sqlite3"

    def keys():
        with closing(sqlite3.connect(database)) as connection:
            return [name for (name,) in connection.execute("SELECT name FROM api_apikey ORDER BY id")]

    assert "--replace" in site.command("restore", good, check=False).stderr
    assert "damaged" in site.command("restore", flipped, "--replace", check=False).stderr
    assert "outside the data folder" in site.command("backup", database, check=False).stderr
    (notes := tmp_path / "notes.txt").write_text("not ours")
    assert "not a Facesite backup" in site.command("backup", notes, check=False).stderr
    assert keys() == ["first", "second"]
    database.write_bytes(b"what a failing disk left")
    site.command("restore", good, "--replace")
    assert keys() == ["first"]


@pytest.mark.long
def test_a_site_moves_from_sqlite_to_postgresql_whole(new_site, postgres_server, tmp_path):
    old = new_site(FACESITE_DATABASE_URL="").start()
    hopper = old.enroll("Grace Hopper", HOPPER)
    erased = old.enroll("Eileen Collins", COLLINS)
    old.api("DELETE", f"people/{erased}")
    for direction, at in (("in", "2026-03-02T09:00Z"), ("out", "2026-03-02T17:30Z")):
        old.api(
            "POST", "check-ins", json={"person": hopper, "direction": direction, "at": at, "reason": "test"}
        )
    old.wait_until_idle()
    answer, before = identify(old), contents(old)
    old.stop()
    old.command("backup", tmp_path / "site.zip")

    new = new_site(FACESITE_DATABASE_URL=postgres_server.url)
    new.command("restore", tmp_path / "site.zip")

    with (
        closing(sqlite3.connect(old.data_dir / "facesite.sqlite3")) as source,
        psycopg.connect(new.env["FACESITE_DATABASE_URL"]) as target,
    ):
        tables = {name for (name,) in source.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        for table in tables - {
            "sqlite_sequence",
            "sqlite_stat1",
            "accounts_auditentry",
            "backup_backupsettings",
        }:
            count = f"SELECT count(*) FROM {table}"
            if table == "backup_removal":  # a restore with no record at hand adds a line that says so
                count += " WHERE substr(line, 1, 4) <> 'gap '"
            assert target.execute(count).fetchone() == source.execute(count).fetchone(), table
    new.session = old.session
    assert contents(new.start()) == before
    assert identify(new) == answer
    assert new.api("GET", "timesheet?from=2026-03-02&to=2026-03-02").json()["results"][0]["minutes"] == 510
    assert new.enroll("Someone New") > erased

    elsewhere = new_site(FACESITE_DATABASE_URL=postgres_server.url)
    assert (
        "Stop every" in elsewhere.command("restore", tmp_path / "site.zip", "--replace", check=False).stderr
    )
    new.stop()
    wait_for(lambda: not elsewhere.command("restore", tmp_path / "site.zip", "--replace", check=False).stderr)
    assert contents(new.start()) == before


@pytest.mark.django_db(transaction=True, databases="__all__")
def test_nightly_backups_keep_the_newest_and_show_their_age(administrator, tmp_path, monkeypatch):
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)  # or a new night could begin during the test
    for name in ("facesite-nightly-2020-01-01.zip", "facesite-nightly-2020-01-02.zip", "holiday.zip"):
        (tmp_path / name).touch()
    assert "never been backed up" in administrator.get("/settings/backups").text

    administrator.post("/settings/backups", {"folder": tmp_path, "keep": 2})
    back_up_nightly()

    older, newest, unrelated = sorted(tmp_path.glob("*.zip"))
    assert (older.name, unrelated.name) == ("facesite-nightly-2020-01-02.zip", "holiday.zip")
    assert zipfile.ZipFile(newest).testzip() is None
    page = administrator.get("/settings/backups").text
    assert "The last backup is 0" in page and f"facesite restore {newest} --replace" in page
    newest.unlink()
    back_up_nightly()
    assert not newest.exists(), "one backup a night"


def test_a_failing_nightly_backup_is_shown(administrator, tmp_path):
    BackupSettings.change(folder=str(tmp_path / "unplugged"))

    back_up_nightly()

    assert "The nightly backup failed: No such file" in administrator.get("/people").text
    assert "data-refresh" not in administrator.get("/settings/backups").text


def test_a_clock_that_was_once_ahead_does_not_stop_nightly_backups(administrator, tmp_path):
    BackupSettings.change(folder=str(tmp_path / "unplugged"), last_nightly_at=timezone.now() + timedelta(400))

    back_up_nightly()

    assert BackupSettings.load().error, "it was tried"


def test_a_backup_that_was_compressed_and_then_damaged_is_refused(tmp_path):
    with zipfile.ZipFile(file := tmp_path / "site.zip", "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr(archive.MEMBER, bytes(range(256)) * 50)
    data = bytearray(file.read_bytes())
    data[data.index(archive.MEMBER.encode()) + len(archive.MEMBER)] = 0xFF
    file.write_bytes(data)

    with pytest.raises(CommandError, match="damaged"):
        restoring.restore_backup(file)


@pytest.mark.parametrize("folder", ["relative", "/no/such/folder", "{data}"])
def test_an_unfit_folder_is_refused(administrator, settings, folder):
    page = administrator.post(
        "/settings/backups", {"folder": folder.format(data=settings.DATA_DIR), "keep": 2}
    )

    assert "folder" in page.context["form"].errors


def test_a_data_folder_that_cannot_be_read_gets_one_line(new_site, tmp_path):
    site = new_site(FACESITE_DATABASE_URL="", FACESITE_DATA_DIR=tmp_path / ("too long" * 40))

    [line] = site.command("backup", tmp_path / "site.zip", check=False).stderr.splitlines()

    assert "too long" in line
