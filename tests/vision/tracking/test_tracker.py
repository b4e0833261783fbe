import gc
import itertools
import weakref

import cv2
import numpy as np
import pytest

from research.evaluation.trials import default_matcher
from tests.faces import COLLINS, HOPPER, MODELS_DIR, needs_shared
from tests.videos import BACKS_TURNED, CLIPS, scene
from vision.decisions import Outcome
from vision.images import Photo
from vision.methods import load_method
from vision.pipeline import enroll_photo
from vision.tracking import Area, Tracker
from vision.video import RATE, Frame, read_video

GRACE = 1


class Counting:
    """A real method, which counts its work."""

    def __init__(self, method):
        self._method, self.extracted, self.scanned = method, 0, 0
        self.detector = self

    def __getattr__(self, name):
        return getattr(self._method if hasattr(self._method, name) else self._method.detector, name)

    def extract(self, aligned):
        self.extracted += 1
        return self._method.extract(aligned)

    def scan(self, photo, regions):
        self.scanned += 1
        return self._method.detector.scan(photo, regions)


def matcher_for(method):
    return default_matcher(method, {GRACE: [enroll_photo(method, Photo(scene(HOPPER))).sample]})


@pytest.fixture(scope="module")
def matcher():
    return matcher_for(load_method("sface", MODELS_DIR))


def film(*stays):
    pictures = [picture for picture, seconds in stays for _ in range(round(seconds * RATE))]
    return [Frame(number / RATE, Photo(picture)) for number, picture in enumerate(pictures)]


def watch(matcher, frames, **options):
    visits = Tracker(matcher, **options).watch(frames)
    return sorted(((visit.person, visit.start, visit.end) for visit in visits), key=lambda told: told[1])


def test_two_seconds_out_of_view_end_a_visit(matcher):
    for who, name in ((scene(HOPPER), GRACE), (scene(COLLINS), None)):
        assert watch(matcher, film((who, 1), (scene(), 1.6), (who, 1))) == [(name, 0, 3.4)]
        assert watch(matcher, film((who, 1), (scene(), 2), (who, 1))) == [(name, 0, 0.8), (name, 3, 3.8)]


@pytest.mark.parametrize("method", ["sface", "lbph"])
def test_a_cut_to_someone_else_splits_the_track(method):
    matcher = matcher_for(load_method(method, MODELS_DIR))

    visits = watch(matcher, film((scene(HOPPER), 2), (scene(COLLINS), 3), (scene(HOPPER), 1)))

    assert visits == [(GRACE, 0, 1.8), (None, 2, 4.8), (GRACE, 5, 5.8)]


def test_a_face_that_moves_is_embedded_seldom_and_a_still_frame_is_not_searched():
    method = Counting(load_method("sface", MODELS_DIR))
    matcher, walk = matcher_for(method), [(scene(HOPPER, shift), 0.2) for shift in range(0, 80, 8)]
    method.extracted = 0

    assert watch(matcher, film(*walk, (walk[-1][0], 60))) == [(GRACE, 0, 61.8)]
    assert method.extracted <= 3
    assert method.scanned <= len(walk) + 1


def test_a_name_is_given_early_and_goes_with_its_person(matcher):
    tracker = Tracker(matcher)
    tracker.see(Photo(scene(HOPPER)), 0)
    assert [visit.person for visit in tracker.in_view] == [GRACE]

    tracker.matcher = matcher.without(GRACE)

    assert [(visit.person, visit.decision.outcome) for visit in tracker.in_view] == [(None, Outcome.UNKNOWN)]


def test_only_the_area_counts_and_one_name_goes_to_one_face(matcher):
    both = film((np.hstack([scene(HOPPER), scene(COLLINS)]), 1))
    assert watch(matcher, both, area=Area(0, 0, 0.5, 1)) == [(GRACE, 0, 0.8)]
    assert watch(matcher, both, area=Area(0.5, 0, 0.5, 1)) == [(None, 0, 0.8)]

    twins = film((np.hstack([scene(HOPPER), scene(HOPPER)[:, ::-1]]), 1))
    assert {person for person, *_ in watch(matcher, twins)} == {GRACE, None}


def test_a_visit_goes_on_when_the_picture_changes_size(matcher):
    larger = cv2.resize(scene(HOPPER), None, fx=2.5, fy=2.5)

    assert watch(matcher, film((scene(HOPPER), 1), (larger, 1))) == [(GRACE, 0, 1.8)]


def test_a_small_face_is_named_only_from_several_frames(matcher):
    def small(shift):
        shrunk = cv2.resize(scene(HOPPER, shift), None, fx=0.22, fy=0.22, interpolation=cv2.INTER_AREA)
        return cv2.copyMakeBorder(shrunk, 60, 60, 60, 60, cv2.BORDER_REPLICATE)

    tracker, names = Tracker(matcher), []
    for frame in film(*((small(shift), 0.2) for shift in (0, 20, 40))):
        tracker.see(frame.photo, frame.time)
        [visit] = tracker.in_view
        names.append(visit.decision.person)

    assert 24 <= visit.best.face.box.size < 32
    assert names == [None, None, GRACE]


def test_nothing_is_kept_of_frames_or_of_visits_that_ended(matcher):
    tracker, kept = Tracker(matcher), []
    for frame in film((scene(HOPPER), 1), (scene(COLLINS), 2), (scene(), 3)):
        kept += map(weakref.ref, [frame.photo, *tracker.see(frame.photo, frame.time)])
    del frame
    gc.collect()

    assert len(kept) == 6 * RATE + 2
    assert not any(reference() for reference in kept)


@needs_shared
@pytest.mark.long
@pytest.mark.parametrize("clip", CLIPS, ids=lambda clip: clip.stem)
def test_a_clip_is_one_visit_whichever_of_its_frames_are_taken(matcher, clip):
    with clip.open("rb") as file:
        photos = [frame.photo for frame in read_video(file, rate=30)]
    known = default_matcher(matcher.method, {GRACE: [enroll_photo(matcher.method, photos[0]).sample]})

    for first in range(6):
        frames = [Frame(number / RATE, photo) for number, photo in enumerate(photos[first::6])]
        assert [visit[:2] for visit in watch(known, frames)] == [(GRACE, 0)], first
        assert watch(matcher, frames) == [(None, 0, frames[-1].time)], first


@needs_shared
@pytest.mark.long
def test_the_clips_with_every_choice_of_enrolled_clip():
    method = load_method("sface", MODELS_DIR)
    frames, people = {}, {}
    for clip in CLIPS:
        with clip.open("rb") as file:
            frames[clip] = list(read_video(file))
        people.setdefault(ord(clip.parent.name), []).append(clip)
    samples = {clip: [enroll_photo(method, frames[clip][0].photo).sample] for clip in CLIPS}

    for choice in itertools.product(*people.values()):
        gallery = {person: samples[clip] for person, clip in zip(people, choice, strict=True)}
        everyone = default_matcher(method, gallery)
        for clip in set(CLIPS) - set(choice):
            assert watch(everyone, frames[clip]) == [(ord(clip.parent.name), 0, frames[clip][-1].time)], clip
    for clip in CLIPS:
        others = {
            p: [s for c in clips for s in samples[c]] for p, clips in people.items() if clip not in clips
        }
        assert [name for name, *_ in watch(default_matcher(method, others), frames[clip])] == [None], clip
    with BACKS_TURNED.open("rb") as file:
        assert not any(name for name, *_ in watch(everyone, read_video(file)))
