import sqlite3
from contextlib import closing

import psutil
import pytest
import requests
from django.core.cache import cache
from django.db import connection

from attendance.models import CheckIn
from enrollment.people.models import Person
from tests.privacy.traces import on_sqlite
from tests.running import wait_for


@pytest.fixture(autouse=True)
def forget_last_probe():
    cache.clear()


def status(site):
    return requests.get(f"{site.url}/healthz", timeout=60).status_code


def test_the_probe_leaves_nothing_behind_and_takes_no_id(db, client):
    before = Person.objects.create(name="Ada")
    assert client.get("/healthz").json()["database"] == "ok"
    assert list(Person.objects.all()) == [before] and not CheckIn.objects.exists()
    assert Person.objects.create(name="Grace").pk == before.pk + 1


@pytest.mark.parametrize("table", ["attendance_checkin", "kiosks_openattempt", "recognition_recognition"])
def test_it_is_down_without_a_table_that_a_check_in_needs(db, client, table):
    connection.cursor().execute(f"ALTER TABLE {table} RENAME TO lost")
    reply = client.get("/healthz")
    assert (reply.status_code, reply.json()["database"]) == (503, "down")


@on_sqlite
@pytest.mark.long
@pytest.mark.parametrize("kind", ["table", "index"])
def test_it_is_down_when_the_check_ins_are_damaged(site, kind):
    site.stop()
    file = site.data_dir / "facesite.sqlite3"
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        [size] = database.execute("PRAGMA page_size").fetchone()
        [page] = database.execute(
            "SELECT rootpage FROM sqlite_master WHERE tbl_name = 'attendance_checkin' AND type = ?", [kind]
        ).fetchone()
    with file.open("r+b") as damaged:
        damaged.seek((page - 1) * size)
        damaged.write(b"\xff" * size)
    assert status(site.start()) == 503


@on_sqlite
@pytest.mark.long
def test_it_is_down_for_as_long_as_writes_fail(site):
    server = psutil.Process(site.server.pid)
    unlimited = server.rlimit(psutil.RLIMIT_FSIZE)
    assert status(site) == 200
    server.rlimit(psutil.RLIMIT_FSIZE, (1, unlimited[1]))  # as on a full disk
    wait_for(lambda: status(site) == 503, what="the fault to show")
    assert status(site) == 503
    server.rlimit(psutil.RLIMIT_FSIZE, unlimited)
    wait_for(lambda: status(site) == 200, what="the recovery")
