import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from tests.vision.methods.crops import pattern, pattern_samples, sample_of
from vision.methods import load_method
from vision.methods.base import CannotTrainError
from vision.methods.fisherfaces import discriminants

method = load_method("fisherfaces")


def test_the_discriminants_are_those_of_scikit_learn():
    random = np.random.default_rng(0)
    owners = np.repeat([2, 5, 6, 9], [10, 20, 15, 12])
    points = (random.normal(0, 2, (10, 6))[owners] + random.normal(0, 1, (57, 6))) @ random.normal(
        0, 1, (6, 6)
    )
    reference = LinearDiscriminantAnalysis(solver="eigen").fit_transform(points, owners)
    assert pdist(points @ discriminants(points, owners, shrinkage=0)) == pytest.approx(
        pdist(reference), rel=1e-3
    )


@pytest.mark.parametrize("people", [1, 3])
def test_one_image_per_person_cannot_be_trained(people):
    with pytest.raises(CannotTrainError, match="one image per person"):
        method.fit(pattern_samples(method, range(people), 1))


def test_new_images_go_to_their_people():
    gallery = method.fit(pattern_samples(method, range(6), 4))
    assert [method.distances(gallery, sample_of(method, pattern(p, 9))).argmin() for p in range(6)] == [
        *range(6)
    ]
