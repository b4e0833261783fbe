"""Long loops: on every core, with progress on standard error."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from rich.console import Console
from rich.progress import track
from threadpoolctl import threadpool_limits

from vision.cores import CORES

Item = TypeVar("Item")
Result = TypeVar("Result")


def tracked(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    yield from track(items, label, total, console=Console(stderr=True))


def spread(function: Callable[[Item], Result], items: Sequence[Item], label: str) -> list[Result]:
    """`map` on a thread for each core. OpenCV, NumPy and the networks release the interpreter's lock."""
    with threadpool_limits(1), ThreadPoolExecutor(CORES) as pool:
        return list(tracked(pool.map(function, items), label, len(items)))
