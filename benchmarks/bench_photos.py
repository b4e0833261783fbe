"""Turned photos, and the register from a photo: who is named, and how long a large photo takes.

The site is the people of LFW who have a probe, and 13 of Head Pose's. Of each class a quarter stay away, and
visitors and pupils of other classes take their seats.
"""

import io
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.frames import TWELVE_MEGAPIXELS
from benchmarks.harness import Row, interleave, ratio_row, time_row, timer
from benchmarks.sites import LeanClient, new_site
from research.evaluation.trials import default_matcher
from tests.classroom import class_jpeg, class_photo, pan
from tests.faces import HEADPOSE, LFW, head_pose
from tests.vision.samples import method, photo, sample_of
from vision.classroom import ClassMatcher, in_photo, in_video
from vision.decisions import Matcher
from vision.faces import POSES
from vision.images import Photo, decode, encode_jpeg, turn
from vision.pipeline import identify
from vision.upright import find_faces
from vision.video import read_video

CLASS, AWAY = 32, 8
SIZES = (24, 28, 32, 48, 80)
Seats = list[tuple[int | None, Path]]  # whom each photo shows, if they are in the class


def run() -> Iterator[Row]:
    if not HEADPOSE.is_dir():
        return
    folders = dict(enumerate(sorted((LFW / "probes").iterdir()), 100))
    enrolled = {pk: sorted((LFW / "enrolled" / folder.name).iterdir()) for pk, folder in folders.items()}
    enrolled |= {pk: [head_pose(pk, 1, pose) for pose in POSES] for pk in range(1, 14)}
    site = default_matcher(method(), {pk: list(map(sample_of, paths)) for pk, paths in enrolled.items()})
    probes = {pk: min(folder.iterdir()) for pk, folder in folders.items()}
    turns = [(pk, head_pose(pk, 2, pose)) for pk in range(1, 14) for pose in POSES]
    yield Row("One person's eleven poses at each quarter turn", _turned(site, turns[: len(POSES)]))
    yield Row("Head Pose at each quarter turn", _turned(site, turns))
    yield Row("LFW at each quarter turn", _turned(site, list(probes.items())[:100]))
    classes = {"LFW": list(_lfw_classes(site, probes)), "Head Pose": list(_head_pose_classes(site))}
    for name, own in classes.items():
        for face in SIZES:
            yield Row(f"{name}, faces of {face} pixels", _photos(own, face))
    for face in (28, 64):
        yield Row(f"LFW, a pan of 8 seconds, faces of {face} pixels", _pans(classes["LFW"][:2], face))
    yield from _timings(site, probes)


def _timings(site: Matcher, probes: dict[int, Path]) -> Iterator[Row]:
    jpeg = class_jpeg(list(probes.values())[:40], 160, TWELVE_MEGAPIXELS)
    matcher = ClassMatcher.of(site, list(probes)[:40])
    with new_site(1000) as served, closing(LeanClient(served.start())) as client:
        assert len(client.identify(jpeg)) == 40
        works = {
            "identify": lambda: identify(site, decode(jpeg)),
            "the register": lambda: in_photo(matcher, decode(jpeg)),
            "through the API, with its history": lambda: client.identify(jpeg),
        }
        times = interleave(*(timer(work, time.perf_counter) for work in works.values()), rounds=5)
    for name, seconds in zip(works, times, strict=True):
        yield time_row(f"12 megapixels, 40 faces, {name}", seconds, at_most_ms=1000)
    detector, upright = site.method.detector, [photo(path) for path in list(probes.values())[:100]]
    any_turn = timer(lambda: [find_faces(detector, one) for one in upright])
    one_turn = timer(lambda: [detector.detect(one) for one in upright])
    plain, turning = interleave(one_turn, any_turn, rounds=5)
    yield ratio_row("100 upright photos, searched as they are, against any turn", plain, turning)


def _turned(site: Matcher, photos: list[tuple[int, Path]]) -> str:
    right, wrong = [0] * 4, 0
    for (person, path), turns in product(photos, range(4)):
        names = [one.decision.person for one in identify(site, Photo(turn(photo(path).pixels(), turns)))]
        right[turns] += person in names
        wrong += len(set(names) - {person, None})
    return f"of {len(photos)}, {right} named at 0, 90, 180 and 270 degrees; {wrong} wrongly"


def _lfw_classes(site: Matcher, probes: dict[int, Path]) -> Iterator[tuple[ClassMatcher, Seats]]:
    people, visitors = list(probes), iter(sorted((LFW / "strangers").glob("*/*.jpg")))
    for start in range(0, len(people), CLASS):
        members = people[start : start + CLASS]
        others = [*(next(visitors) for _ in range(12)), *(probes[people[start - n]] for n in range(1, 5))]
        seats: Seats = [(pk, probes[pk]) for pk in members[AWAY:]]
        yield ClassMatcher.of(site, members), seats + [(None, path) for path in others]


def _head_pose_classes(site: Matcher) -> Iterator[tuple[ClassMatcher, Seats]]:
    """People 14 and 15 are visitors, and one of the rest is in another class."""
    for other, pose in enumerate(range(-45, 46, 15), 1):
        members = [pk for pk in range(1, 14) if pk != other]
        there = [other, *np.roll(members, other)[3:].tolist(), 14, 15]
        seats = [(pk if pk in members else None, head_pose(pk, 2, pose, -15)) for pk in there]
        yield ClassMatcher.of(site, members), seats


def _photos(classes: list[tuple[ClassMatcher, Seats]], face: int) -> str:
    counts = Counter[str]()
    for matcher, seats in classes:
        pixels, boxes = class_photo([path for _, path in seats], face, (1920, 1080))
        seen = in_photo(matcher, decode(encode_jpeg(pixels, 88)))
        for (person, _), box in zip(seats, boxes, strict=True):
            one = next((one for one in seen if one.box and one.box.overlap(box) > 0.15), None)
            counts.update(["pupils" if person else "others"] + ["found"] * bool(one))
            if one and one.person:
                counts["named" if one.person == person else "wrong"] += 1
            elif one and one.guess:
                counts["offered" if one.guess == person else "misguessed"] += 1
    return (
        "{found} faces found of {pupils} pupils and {others} others; {named} named, {wrong} wrongly; "
        "{offered} right and {misguessed} wrong suggestions"
    ).format_map(counts)


def _pans(classes: list[tuple[ClassMatcher, Seats]], face: int) -> str:
    pupils = named = wrong = 0
    seconds = 0.0
    for matcher, seats in classes:
        video = pan(class_photo([path for _, path in seats], face, (2560, 720), across=14)[0], 1280, 8, 15)
        started = time.process_time()
        names = {one.person for one in in_video(matcher, read_video(io.BytesIO(video)))} - {None}
        seconds += (time.process_time() - started) / len(classes)
        there = {person for person, _ in seats if person}
        pupils, named, wrong = pupils + len(there), named + len(names & there), wrong + len(names - there)
    return f"{named} of {pupils} pupils named, {wrong} wrongly; {seconds:.1f} s of processor time each"
