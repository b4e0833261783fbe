import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tests.vision.methods.crops import pattern, sample_of
from vision.methods import load_method
from vision.methods.histogram import grey_histogram, peak_correlations

images = arrays(np.uint8, (6, 5))
method = load_method("histogram")


@settings(max_examples=40)
@given(st.lists(images, min_size=1, max_size=4), images)
def test_the_peaks_are_those_of_a_direct_correlation(known, probe):
    rows = [np.histogram(image, 256, (0, 256))[0] for image in known]
    query = np.histogram(probe, 256, (0, 256))[0]
    direct = [np.correlate(row, query, "full").max() / np.sqrt((row @ row) * (query @ query)) for row in rows]
    ours = peak_correlations(np.array([grey_histogram(image) for image in known]), grey_histogram(probe))
    assert ours == pytest.approx(direct, abs=1e-5)


def test_a_brighter_turned_copy_is_at_no_distance():
    crop = pattern(1) // 2
    gallery = method.fit({1: [sample_of(method, crop)], 2: [sample_of(method, pattern(2))]})
    same, other = method.distances(gallery, sample_of(method, np.rot90(crop) + 100))
    assert same == pytest.approx(0, abs=1e-5)
    assert other > 0.05
