import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.svm import SVC

from tests.vision.methods.crops import pattern, pattern_samples, sample_of
from vision.faces import View
from vision.methods import load_method
from vision.methods.eigenfaces import MAX_COMPONENTS, Eigenfaces, face_space
from vision.methods.eigenfaces_svm import PENALTY, SCALE
from vision.methods.face_space import FaceSpace

live = load_method("eigenfaces")
published = Eigenfaces(live.detector, as_published=True)
svm = load_method("eigenfaces-svm")


def rows_of(samples):
    return np.array([sample.feature for own in samples.values() for sample in own], float)


@settings(max_examples=20)
@given(st.lists(st.integers(0, 9), min_size=1, max_size=12))
def test_the_small_decomposition_is_the_full_svd(people):
    images = np.array([pattern(person).ravel() for person in people])
    space = FaceSpace.fit(images)
    reference = np.linalg.svd(images - images.mean(axis=0), full_matrices=False)[2][: len(set(people)) - 1]
    assert np.abs(space.eigenfaces @ reference.T) == pytest.approx(np.eye(len(reference)), abs=1e-2)
    assert np.abs(space.reconstruct(space.project(images)) - images).max() < 0.1


def test_the_published_distance_is_between_projections_and_the_live_one_between_images():
    samples, probe = pattern_samples(live, range(4), 3), sample_of(live, pattern(2, 9))
    images = rows_of(samples)
    basis = np.linalg.svd(images - images.mean(axis=0), full_matrices=False)[2][:11]
    for method, differences in (
        (published, (images - probe.feature) @ basis.T),
        (live, images - probe.feature),
    ):
        nearest = np.linalg.norm(differences, axis=1).reshape(4, 3).min(axis=1)
        assert method.distances(method.fit(samples), probe) == pytest.approx(nearest, rel=1e-3)


def test_each_view_has_its_own_space():
    gallery = live.fit({1: [sample_of(live, pattern(1), -45)], 2: [sample_of(live, pattern(2))]})
    assert face_space(gallery, View.RIGHT) is None
    assert np.array_equal(face_space(gallery, View.LEFT).mean, live.extract(pattern(1)))
    assert live.distances(gallery, sample_of(live, pattern(1), -60)).tolist() == [0, np.inf]


def test_a_large_live_gallery_has_bounded_components_and_still_works():
    gallery = live.fit(pattern_samples(live, range(350), 2))
    assert len(face_space(gallery, View.FRONT).eigenfaces) == MAX_COMPONENTS
    assert [live.distances(gallery, sample_of(live, pattern(p, 9))).argmin() for p in (0, 349)] == [0, 349]


def test_the_svm_chooses_as_machines_on_the_pixels_do_and_brings_nobody_closer():
    samples = pattern_samples(svm, range(5), 4)
    gallery, owners = svm.fit(samples), np.repeat(range(5), 4)
    machines = [SVC(kernel="linear", C=PENALTY).fit(rows_of(samples) / SCALE, owners == p) for p in range(5)]
    for person in range(20):  # mostly strangers, on whom the machines and the nearest image often differ
        probe = sample_of(svm, pattern(person, 9))
        scores = [machine.decision_function([probe.feature / SCALE])[0] for machine in machines]
        distances = svm.distances(gallery, probe)
        assert distances.argmin() == np.argmax(scores)
        assert (distances >= live.distances(gallery, probe)).all()
