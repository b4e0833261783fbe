"""Zeroing the unused middle of each page of a SQLite file, while the site runs.

`secure_delete` zeroes a deleted row, but not the copies that it left in that gap when pages were rebalanced.
VACUUM would remove them too, but it shuts out every writer for about a second per 100 MB.

SQLite never reads the gap, which its file format calls the unallocated region. No other byte is changed.
This runs as a program of its own, because closing a file drops all of a process's locks on it, SQLite's too.
"""

import os
import sqlite3
import struct
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

BUSY = 75  # the exit status that asks for another try
PAGES_AT_ONCE = 4000
TRIES = 10
WAIT_SECONDS = 0.1  # for readers, while writers are shut out; and between steps, so that they get in

# The header's size for each type of b-tree page, by the page's first byte. Any other page starts with the
# high byte of a page number, which is 0 or 1 in a file of fewer than MOST_PAGES pages.
HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}
MOST_PAGES = 2**25


def blank(path: Path) -> None:
    with (
        path.open("r+b", buffering=0) as file,  # closed last, since closing it drops SQLite's locks
        closing(sqlite3.connect(path, timeout=WAIT_SECONDS, isolation_level=None)) as database,
    ):
        with _file_to_ourselves(database, path):  # what was deleted is now in the file, not in the log
            [size], [count] = (
                database.execute(f"PRAGMA page_{what}").fetchone() for what in ("size", "count")
            )
            if count >= MOST_PAGES or database.execute("PRAGMA auto_vacuum").fetchone() != (0,):
                raise ValueError("The pages of this database cannot be told apart by their first byte.")
        # The first page holds only the schema. Bytes in a gap never move to another page.
        stained = [start for start in range(size, size * count, size) if _stain(file, start, size)]
        for first in range(0, len(stained), PAGES_AT_ONCE):
            with _file_to_ourselves(database, path):
                for start in stained[first : first + PAGES_AT_ONCE]:
                    if gap := _stain(file, start, size):  # read again, now that it cannot change
                        file.seek(gap.start)
                        file.write(bytes(len(gap)))
            os.fsync(file.fileno())


def _stain(file: BinaryIO, start: int, size: int) -> range | None:
    """Where this page's gap is in the file, if there is anything in it."""
    file.seek(start)
    page = file.read(size)
    if len(page) < size or page[0] not in HEADER_BYTES:
        return None
    cells, content = struct.unpack_from(">HH", page, 3)
    low, high = HEADER_BYTES[page[0]] + 2 * cells, min(content or 65536, size)
    return range(start + low, start + high) if page[low:high].strip(b"\0") else None


@contextmanager
def _file_to_ourselves(database: sqlite3.Connection, path: Path) -> Iterator[None]:
    """With the write lock held and the log empty, the file is up to date and nobody else writes to it."""
    for _ in range(TRIES):
        time.sleep(WAIT_SECONDS)
        with suppress(sqlite3.OperationalError):
            database.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()  # most of it, with writers let in
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            database.execute("BEGIN IMMEDIATE")
        if database.in_transaction and not Path(f"{path}-wal").stat().st_size:
            break
        database.rollback()
    else:
        sys.exit(BUSY)
    yield
    # Commit a harmless write. Other connections then drop their cached pages, and so cannot write the old
    # bytes back.
    [version] = database.execute("PRAGMA user_version").fetchone()
    database.execute(f"PRAGMA user_version = {version}")
    database.commit()


if __name__ == "__main__":
    blank(Path(sys.argv[1]))
