import cv2
import numpy as np
import pytest

from tests.faces import COLLINS, HOPPER, LFW, ORL, PHOTOS, head_pose, needs_shared
from tests.vision.methods.crops import aligned, pattern, retaken, sample_of
from vision.decisions import Matcher
from vision.images import decode
from vision.methods import load_method
from vision.methods.binary_patterns import MIRROR_ORDER, histograms, patterns
from vision.pipeline import enroll_photo, identify
from vision.thresholds import default_threshold

lbph = load_method("lbph")


def matcher_of(crops):
    samples = {person: [sample_of(lbph, crop)] for person, crop in enumerate(crops)}
    return Matcher(lbph, lbph.fit(samples), default_threshold("lbph", len(samples)))


def named(matcher, crop):
    return matcher.decide([sample_of(lbph, np.ascontiguousarray(crop))]).person


def test_a_pattern_has_a_bit_for_each_brighter_neighbour():
    brighter_to_the_right = np.tile(np.arange(20, dtype=np.float32), (20, 1))
    assert patterns(brighter_to_the_right)[10, 10] == 0b00001110
    assert patterns(brighter_to_the_right.T.copy())[10, 10] == 0b00111000


def test_reordering_the_histograms_mirrors_the_face():
    crop = aligned(HOPPER)
    assert histograms(crop)[MIRROR_ORDER] @ histograms(crop[:, ::-1].copy()) > 0.999


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda crop: crop[:, ::-1], id="mirrored"),
        pytest.param(lambda crop: np.roll(crop, (3, -3), (0, 1)), id="shifted"),
        pytest.param(lambda crop: crop // 4, id="dim"),
        pytest.param(lambda crop: (crop * np.linspace(0.2, 1, 100)).astype(np.uint8), id="lit from the side"),
    ],
)
def test_a_face_is_still_known(change):
    assert named(matcher_of([aligned(COLLINS), aligned(HOPPER)]), change(aligned(HOPPER))) == 1


def dark_glasses(crop):
    for x in 30, 70:
        cv2.ellipse(crop, (x, 34), (17, 12), 0, 0, 360, 15, -1)
    return crop


@pytest.mark.parametrize(
    "spoil",
    [
        dark_glasses,
        pytest.param(lambda crop: cv2.ellipse(crop, (50, 78), (42, 28), 0, 0, 360, 210, -1), id="mask"),
        pytest.param(lambda crop: cv2.convertScaleAbs(crop, alpha=2.2), id="glare"),
        pytest.param(lambda crop: np.pad(crop[:75, 25:], [(0, 25), (25, 0)], "edge"), id="cut by the edge"),
    ],
)
def test_what_hides_two_faces_does_not_make_them_one_person(spoil):
    assert named(matcher_of([spoil(aligned(HOPPER).copy())]), spoil(aligned(COLLINS).copy())) is None


def test_many_captures_of_a_pose_share_one_template():
    samples = [sample_of(lbph, retaken(aligned(HOPPER), seed), yaw=seed % 5) for seed in range(20)]
    gallery = lbph.fit({1: [*samples, sample_of(lbph, pattern(1), 45)]})
    assert gallery.arrays["yaws"].tolist() == [2, 45]


@needs_shared
def test_every_saved_form_of_a_photo_gives_its_identity():
    paths = [PHOTOS / "reference.jpg", *(head_pose(person, 1) for person in range(2, 6))]
    matcher = matcher_of(map(aligned, paths))
    for path in (PHOTOS / "same").iterdir():
        sightings = identify(matcher, decode(path.read_bytes()))
        assert [sighting.decision.person for sighting in sightings] == [0], path.name


@needs_shared
def test_a_second_sitting_is_known_from_three_poses():
    def photo(*pose):
        return decode(head_pose(*pose).read_bytes())

    samples = {p: [enroll_photo(lbph, photo(p, 1, pan)).sample for pan in (-30, 0, 30)] for p in (1, 3, 7)}
    matcher = Matcher(lbph, lbph.fit(samples), default_threshold("lbph", 3))
    assert [identify(matcher, photo(p, 2))[0].decision.person for p in (1, 3, 7, 9)] == [1, 3, 7, None]


@needs_shared
@pytest.mark.long
@pytest.mark.parametrize("people", [1, 5, 20])
@pytest.mark.parametrize("folder", [ORL, LFW / "strangers"], ids=["orl", "lfw"])
def test_at_most_one_stranger_in_a_hundred_is_named_on_other_sets(folder, people):
    crops = []
    for person in sorted(path for path in folder.iterdir() if path.is_dir())[:120]:
        photo = decode(min(person.iterdir()).read_bytes())
        crops += [lbph.detector.align(photo, face) for face in lbph.detector.detect(photo)[:1]]
    names = []
    for start in range(0, 40, people):
        matcher = matcher_of(crops[start : start + people])
        names += [named(matcher, crop) for crop in crops[:start] + crops[start + people :]]
    assert np.mean([name is not None for name in names]) <= 0.01
