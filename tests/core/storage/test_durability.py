from contextlib import closing
from sqlite3 import connect

from facesite import environment


def test_a_commit_waits_for_the_drive_itself(tmp_path, monkeypatch):
    monkeypatch.delenv("FACESITE_DATABASE_URL")
    config = environment.database(tmp_path / "site.sqlite3")

    with closing(connect(config["NAME"])) as database:
        database.executescript(config["OPTIONS"]["init_command"])
        assert [database.execute(f"PRAGMA {name}").fetchone() for name in ("synchronous", "fullfsync")] == [
            (2,),
            (1,),
        ]
