"""`facesite import_people` into a new site, from start to exit, when everyone is recognisable."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Row
from tests.faces import LFW
from tests.running import RunningSite

PEOPLE = 1000
ROWS = 20_000
AT_MOST_SECONDS = 60
AT_MOST_GROWTH = 12


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        sizes = (1, ROWS // 10, ROWS)
        yield from _rows("rows of a roster", {size: _roster(scratch, size) for size in sizes}, scratch)
        if (LFW / "enrolled").is_dir():
            sizes = (1, PEOPLE // 10, PEOPLE)
            folders = {size: _folder(scratch, size) for size in sizes}
            yield from _rows("people with 1 to 3 photos", folders, scratch, AT_MOST_SECONDS)
        else:
            yield Row("people with photos", "skipped: the crowd set is not in ../shared")


def _rows(what: str, sources: dict[int, Path], scratch: Path, limit: float | None = None) -> Iterator[Row]:
    """The smallest source shows what starting costs, which the growth leaves out."""
    times = {}
    for size, source in sources.items():
        site = RunningSite(scratch / f"site of {source.name}")
        site.command("create_api_key", "benchmark")  # prepares the data folder
        times[size] = _timed(site, source)
    (_, start), (few, short), (many, long) = ((size, cpu) for size, (_, cpu) in times.items())
    yield Row(f"{few:,} {what}", _words(*times[few]))
    verdict = (f"{limit:g} s", times[many][0] <= limit) if limit else ("", None)
    yield Row(f"{many:,} {what}", _words(*times[many]), *verdict)
    yield Row("the same again, which changes nothing", _words(*_timed(site, source)))
    growth = (long - start) / (short - start)
    words = f"{growth:.1f}x the processor time, after {start:.1f} s to start"
    yield Row("ten times as many", words, f"{AT_MOST_GROWTH}x", growth <= AT_MOST_GROWTH)


def _timed(site: RunningSite, source: Path) -> tuple[float, float]:
    start, used = time.perf_counter(), _children_seconds()
    site.command("import_people", source, "--consent", "benchmark")
    return time.perf_counter() - start, _children_seconds() - used


def _children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _words(seconds: float, processor_seconds: float) -> str:
    return f"{seconds:.1f} s ({processor_seconds:.1f} s of processor time)"


def _roster(scratch: Path, size: int) -> Path:
    path = scratch / f"{size}.csv"
    rows = (f"Person {number},{number:06},Group {number % 40}\n" for number in range(size))
    path.write_text("Name,Reference,Group\n" + "".join(rows))
    return path


def _folder(scratch: Path, size: int) -> Path:
    """An even sample, so that each size has as many photos a person."""
    people = sorted((LFW / "enrolled").iterdir(), key=lambda person: (len(list(person.iterdir())), person))
    for person in people[:: len(people) // size][:size]:
        shutil.copytree(person, scratch / str(size) / person.name, copy_function=shutil.copyfile)
    return scratch / str(size)
