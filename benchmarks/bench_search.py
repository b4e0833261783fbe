"""Searching and updating a large sface gallery of synthetic templates, on one core."""

from collections.abc import Iterator

from benchmarks.bench_identify import synthetic_matcher
from benchmarks.harness import Row, interleave, one_core, time_row, timer
from vision.faces import POSES, View
from vision.methods.base import Sample
from vision.storage import pack_gallery, unpack_gallery


def run() -> Iterator[Row]:
    with one_core():
        for people in (1000, 10_000, 100_000):
            yield from _measure(people)


def _measure(people: int) -> Iterator[Row]:
    matcher = synthetic_matcher(people)
    method, gallery = matcher.method, matcher.gallery
    sample = Sample(gallery.arrays["templates"][0], 0, View.FRONT)
    stored = pack_gallery(method, gallery)

    def enroll() -> None:
        updated = method.update(unpack_gallery(method, stored), {people: [sample] * len(POSES)})
        unpack_gallery(method, pack_gallery(method, updated))

    [searches] = interleave(timer(lambda: matcher.decide([sample])), rounds=50)
    yield time_row(f"Search among {people:,} people", searches, 10 if people == 100_000 else None)
    [updates] = interleave(timer(enroll))
    yield time_row(f"Read, add one person, store and reload, with {people:,}", updates)
