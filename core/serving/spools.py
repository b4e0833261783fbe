"""Bodies on their way between a client and a thread. They wait in memory, never on the disk."""

import io
import mmap
import time
from collections import deque

from core.web.limits import room_for_uploads

BLOCK_BYTES = 2**20
GRACE_SECONDS = 2

_waiting: dict["Spool", float] = {}  # since when; the oldest is first


class Spool:
    """A queue of bytes. Inside `with`, it is waiting for a client, and `make_room` may drop it."""

    def __init__(self) -> None:
        self.size, self.dropped = 0, False
        self._blocks: deque[io.BytesIO | mmap.mmap] = deque()
        self._newest = bytearray()

    def __enter__(self) -> None:
        _waiting[self] = time.monotonic()

    def __exit__(self, *error: object) -> None:
        del _waiting[self]

    def write(self, piece: bytes) -> None:
        if self.dropped:
            return
        self.size += len(piece)
        self._newest += piece
        if len(self._newest) >= BLOCK_BYTES:
            # A memory map is returned to the system as soon as it has been read, so parsing an upload does
            # not double the memory in use.
            self._blocks.append(block := mmap.mmap(-1, len(self._newest)))
            block[:], self._newest = self._newest, bytearray()

    def read(self, size: int) -> bytes:
        pieces = []
        while size and self.size:
            if not self._blocks:
                self._blocks.append(io.BytesIO(self._newest))
                self._newest = bytearray()
            pieces.append(piece := self._blocks[0].read(size))
            if len(piece) < size:
                self._blocks.popleft()
            size, self.size = size - len(piece), self.size - len(piece)
        return b"".join(pieces)

    readline = read  # Django requires this method, but never calls it

    def drop(self) -> None:
        self.size, self.dropped, self._blocks, self._newest = 0, True, deque(), bytearray()


def make_room() -> bool:
    """Drop the oldest waiting spools until the rest fit in memory, and return whether they do.

    A spool that has waited less than `GRACE_SECONDS` is never dropped.
    """
    excess = sum(spool.size for spool in _waiting) - room_for_uploads()
    for spool, since in _waiting.items():
        if excess <= 0 or time.monotonic() - since < GRACE_SECONDS:
            break
        if spool.size:
            excess -= spool.size
            spool.drop()
    return excess <= 0
