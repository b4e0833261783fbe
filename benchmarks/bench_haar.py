"""The three Haar views against three plain detectMultiScale calls, and the Haar methods with 1,000 people."""

import time
from collections.abc import Iterator
from functools import partial

import cv2
import cv2.data
import numpy as np

from benchmarks.frames import VGA, frames
from benchmarks.harness import Row, interleave, one_core, ratio_row, time_row, timer
from vision.detectors.haar import HaarDetector
from vision.detectors.haar.cascades import smallest_face
from vision.faces import POSES, Search, View
from vision.images import decode
from vision.methods import HAAR_METHODS, load_method
from vision.methods.base import Method, Sample

PEOPLE = 1000
CASES = [
    ("640x480, one face", VGA, 1, Search.ALL),
    ("640x480, ten faces", VGA, 10, Search.ALL),
    ("640x480, no face", VGA, 0, Search.ALL),
    ("640x480, kiosk frame", VGA, 1, Search.NEAR),
    ("640x480, empty kiosk frame", VGA, 0, Search.NEAR),
]


def run() -> Iterator[Row]:
    with one_core():
        yield from _detection()
        for name in HAAR_METHODS:
            yield from _gallery(load_method(name))


def _detection() -> Iterator[Row]:
    """Ours includes landmarks, yaw and merging. The plain calls get their defaults, then our least size."""
    detector = HaarDetector()
    frontal, profile = (
        cv2.CascadeClassifier(f"{cv2.data.haarcascades}haarcascade_{name}.xml")
        for name in ("frontalface_alt2", "profileface")
    )

    def ours(jpegs: list[bytes], search: Search) -> None:
        for jpeg in jpegs:
            detector.detect(decode(jpeg), search)

    def plain(jpegs: list[bytes], smallest: int) -> None:
        for jpeg in jpegs:
            grey = cv2.cvtColor(decode(jpeg).pixels(), cv2.COLOR_BGR2GRAY)
            for cascade, image in (frontal, grey), (profile, grey), (profile, cv2.flip(grey, 1)):
                cascade.detectMultiScale(image, minSize=(smallest, smallest))

    for work, size, faces, search in CASES:
        jpegs = frames(size, faces, 3)
        smallest = round(smallest_face(*size, search))
        limits = [0, smallest] if search is Search.ALL else [smallest]
        runs = [partial(ours, jpegs, search), *(partial(plain, jpegs, limit) for limit in limits)]
        fast, *slow = np.divide(interleave(*map(timer, runs), rounds=2), len(jpegs)).tolist()
        for limit, theirs in zip(limits, slow, strict=True):
            against = f"plain calls from {limit} pixels" if limit else "plain calls"
            yield ratio_row(f"{work}, against {against}", fast, theirs, at_least=2)


def _gallery(method: Method) -> Iterator[Row]:
    """Synthetic people: one portrait with smooth noise added."""
    photo = decode(frames(VGA, 1)[0])
    crop = method.detector.align(photo, method.detector.detect(photo)[0])
    random = np.random.default_rng(0)

    def sample(yaw: float) -> Sample:
        noise = cv2.resize(random.normal(0, 30, (16, 16)), crop.shape)
        return Sample(method.extract((crop + noise).clip(0, 255).astype(np.uint8)), yaw, View.at(yaw))

    samples = {person: [sample(yaw) for yaw in POSES] for person in range(PEOPLE)}
    start = time.process_time()
    gallery = method.fit(samples)
    seconds, megabytes = time.process_time() - start, sum(a.nbytes for a in gallery.arrays.values()) / 1e6
    yield Row(
        f"{method.name}: train {PEOPLE:,} synthetic people of 11 poses",
        f"{seconds:.2f} s, {megabytes:.0f} MB",
    )
    [search] = interleave(timer(partial(method.distances, gallery, sample(0))))
    yield time_row(f"{method.name}: search them", search)
    if method.incremental:
        [update] = interleave(timer(partial(method.update, gallery, {PEOPLE: samples[0]})), rounds=5)
        yield time_row(f"{method.name}: add one person", update)
