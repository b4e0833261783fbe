"""Looking for a person in the bytes of a folder."""

import json
import os
import subprocess
import sys

from tests.running import POSTGRES_URL

NAME, REFERENCE = "Zsófia Quillfeather", "REF-80412-Q"
WORDS = {b"Quillfeather", b"quillfeather", "Zsófia".encode(), b"zsofia", b"80412-Q", b"80412-q"}
PIECE = 24

SEARCH = """
import json, pathlib, sys
pieces = [bytes.fromhex(piece) for piece in json.load(sys.stdin)]
files = {path.name: path.read_bytes() for path in pathlib.Path(sys.argv[1]).rglob("*") if path.is_file()}
print(json.dumps([[name, piece.hex()] for name, data in files.items() for piece in pieces if piece in data]))
"""


def on_sqlite(test):
    """For a test of SQLite's own files, which means nothing on PostgreSQL."""
    test.__test__ = not POSTGRES_URL
    return test


def pieces(blobs, but_not=(), most=12):
    """Short runs from all along each blob, since SQLite splits long values across pages."""
    others = b"".join(map(bytes, but_not))
    found = set()
    for blob in map(bytes, blobs):
        runs = (blob[at : at + PIECE] for at in range(0, len(blob) - PIECE, max(len(blob) // most, PIECE)))
        # Headers and JPEG's tables are the same for everyone, and plain runs occur by chance.
        found |= {
            run for run in runs if len(set(run)) > PIECE // 3 and not run.isascii() and run not in others
        }
    return found


def search(folder, wanted):
    """Each (file name, piece) found. In another process: closing a file would drop SQLite's locks on it."""
    done = subprocess.run(
        [sys.executable, "-S", "-c", SEARCH, os.fspath(folder)],
        input=json.dumps([piece.hex() for piece in wanted]),
        capture_output=True,
        text=True,
        check=True,
    )
    return [(name, bytes.fromhex(piece)) for name, piece in json.loads(done.stdout)]
