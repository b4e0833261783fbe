"""From JPEG bytes to identities among 1,000 synthetic templates, on one core, beside the peers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from benchmarks.frames import FULL_HD, TWELVE_MEGAPIXELS, VGA, frames
from benchmarks.harness import Row, interleave, one_core, ratio_row, timer
from benchmarks.peers import Peer, peer
from tests.faces import MODELS_DIR
from vision.decisions import Matcher
from vision.detectors.yunet import look
from vision.faces import Search, View
from vision.images import Photo, Pixels, decode
from vision.methods import NEURAL_METHOD, load_method
from vision.methods.base import Sample
from vision.networks.sface import DIMENSIONS
from vision.networks.yunet import YuNetNetwork
from vision.pipeline import identify
from vision.thresholds import default_threshold

PEOPLE = 1000


@dataclass(frozen=True)
class Case:
    work: str
    size: tuple[int, int]
    faces: int
    at_least: float | None = None
    search: Search = Search.ALL
    shrink_to: int | None = None
    frames: int = 6
    rounds: int = 9


AGAINST = {
    "opencv5": [
        Case("640x480, one face", VGA, 1, at_least=3),
        Case("640x480, one face, peer searching at half size", VGA, 1, shrink_to=320),
        Case("640x480, ten faces", VGA, 10, at_least=3, frames=3),
        Case("640x480, no face", VGA, 0, at_least=3),
        Case("640x480, empty kiosk frame", VGA, 0, at_least=5, search=Search.NEAR),
        Case("1080p, one face", FULL_HD, 1, at_least=3, frames=3),
        Case("1080p, ten faces", FULL_HD, 10, at_least=3, frames=3, rounds=5),
        Case("1080p, empty kiosk frame", FULL_HD, 0, at_least=5, search=Search.NEAR, frames=3),
        Case("12 megapixels, ten faces", TWELVE_MEGAPIXELS, 10, at_least=3, frames=2, rounds=3),
    ],
    "dlib": [Case("640x480, one face", VGA, 1, at_least=15, rounds=5)],
}


def run() -> Iterator[Row]:
    matcher = synthetic_matcher(PEOPLE)
    for name, cases in AGAINST.items():
        with one_core(), peer(name) as other:
            for case in cases:
                yield _compare(matcher, other, case)
            if name == "opencv5":
                yield from _ceilings(matcher, other)


def synthetic_matcher(people: int) -> Matcher:
    method = load_method(NEURAL_METHOD, MODELS_DIR)
    features = np.random.default_rng(0).standard_normal((people, DIMENSIONS), np.float32)
    features /= np.linalg.norm(features, axis=1, keepdims=True)
    gallery = method.fit({person: [Sample(row, 0, View.FRONT)] for person, row in enumerate(features)})
    return Matcher(method, gallery, default_threshold(method.name, people))


def _ceilings(matcher: Matcher, other: Peer) -> Iterator[Row]:
    """The ratios that would remain if all that we add to the libraries' work took no time."""
    jpegs, method, network = frames(VGA, 1), matcher.method, YuNetNetwork(MODELS_DIR)
    photo = decode(jpegs[0])
    aligned = method.detector.align(photo, method.detector.detect(photo)[0])
    searched, close = photo.pixels(0.5), Photo(aligned).within(look.SIDE)

    def bare(*scanned: Pixels) -> None:
        for jpeg in jpegs:
            decode(jpeg)
            for pixels in scanned:
                network.find(pixels, least_score=1)
            method.extract(aligned)

    works = {
        "decoding and embedding alone": partial(bare),
        "those with the search and one close look": partial(bare, searched, close, close),
    }
    for name, work in works.items():
        times = interleave(timer(work), lambda: other.time(jpegs), rounds=9)
        ours, theirs = np.divide(times, len(jpegs)).tolist()
        yield ratio_row(f"640x480, {name}, against all of {other.version}", ours, theirs)


def _compare(matcher: Matcher, other: Peer, case: Case) -> Row:
    jpegs = frames(case.size, case.faces, case.frames)

    def ours() -> int:
        sightings = [sighting for jpeg in jpegs for sighting in identify(matcher, decode(jpeg), case.search)]
        return sum(sighting.sample is not None for sighting in sightings)

    times = interleave(timer(ours), lambda: other.time(jpegs, case.shrink_to), rounds=case.rounds)
    our_times, their_times = (np.divide(each, len(jpegs)).tolist() for each in times)
    work = f"{case.work}, against {other.version}"
    if not ours() == other.faces == case.faces * len(jpegs):  # a missed face is work not done
        work += f" (of {case.faces * len(jpegs)} faces we embedded {ours()}, the peer {other.faces})"
    return ratio_row(work, our_times, their_times, case.at_least)
