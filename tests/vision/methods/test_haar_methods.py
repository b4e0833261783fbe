"""What a site needs of each Haar method."""

import numpy as np
import pytest

from tests.faces import COLLINS, HOPPER
from tests.vision.methods.crops import aligned, pattern, pattern_samples, retaken, sample_of
from vision.decisions import Matcher
from vision.methods import HAAR_METHODS, load_method
from vision.storage import pack_gallery, unpack_gallery
from vision.thresholds import default_threshold


@pytest.fixture(params=HAAR_METHODS)
def method(request):
    return load_method(request.param)


def portraits(method, path, count):
    return [sample_of(method, retaken(aligned(path), seed)) for seed in range(count)]


def named(method, samples, path):
    gallery = unpack_gallery(method, pack_gallery(method, method.fit(samples)))
    matcher = Matcher(method, gallery, default_threshold(method.name, len(samples)))
    return matcher.decide([sample_of(method, retaken(aligned(path), 99))]).person


@pytest.mark.parametrize("samples", [{}, {4: []}])
def test_an_empty_gallery_knows_nobody(method, samples):
    assert method.distances(method.fit(samples), sample_of(method, aligned(HOPPER))).shape == (0,)
    assert named(method, samples, HOPPER) is None


def test_one_person_is_named_and_a_stranger_is_not(method):
    fewest = 2 if method.name == "fisherfaces" else 1
    for own, other in (HOPPER, COLLINS), (COLLINS, HOPPER):
        samples = {7: portraits(method, own, fewest)}
        assert named(method, samples, own) == 7
        assert named(method, samples, other) is None


def test_two_people_are_told_apart(method):
    samples = {9: portraits(method, HOPPER, 3), 2: portraits(method, COLLINS, 1)}
    assert [named(method, samples, path) for path in (HOPPER, COLLINS)] == [9, 2]


def test_one_photo_enrolled_many_times_gives_finite_distances(method):
    sample = sample_of(method, aligned(HOPPER))
    assert np.isfinite(method.distances(method.fit({1: [sample] * 3, 2: [sample]}), sample)).all()


def test_a_view_that_nobody_enrolled_is_still_answered(method):
    gallery = method.fit({1: portraits(method, HOPPER, 2), 2: portraits(method, COLLINS, 2)})
    assert method.distances(gallery, sample_of(method, aligned(COLLINS), yaw=60)).argmin() == 1


def test_a_blank_crop_is_far_from_a_face(method):
    gallery = method.fit({1: portraits(method, HOPPER, 2)})
    [distance] = method.distances(gallery, sample_of(method, np.zeros((100, 100), np.uint8)))
    assert default_threshold(method.name, 1) < distance < np.inf


@pytest.mark.parametrize("name", ["lbph", "histogram"])
def test_an_update_gives_the_very_gallery_of_a_fresh_fit(name):
    method = load_method(name)
    samples = pattern_samples(method, [1, 3, 5], 2)
    changes = {3: [], 4: [sample_of(method, pattern(4))], 5: [sample_of(method, pattern(5, 9), 45)], 8: []}
    updated = method.update(method.fit(samples), changes)
    assert updated.people.tolist() == [1, 4, 5]
    assert pack_gallery(method, updated) == pack_gallery(method, method.fit(samples | changes))
    assert method.update(updated, {1: [], 4: [], 5: []}).arrays == {}
