import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from tests.vision.samples import blend, made_up_gallery, method
from vision.faces import View
from vision.methods.base import Gallery, Sample
from vision.storage import StoredFormatError, pack_gallery, pack_sample, unpack_gallery, unpack_sample

any_array = arrays.arrays(
    st.sampled_from(["u1", "i1", "f2", "f4", "i8"]), arrays.array_shapes(min_dims=0, min_side=0, max_side=4)
)


@given(st.dictionaries(st.text(max_size=5), any_array, max_size=3))
def test_a_gallery_comes_back_as_it_was(contents):
    gallery = Gallery(np.array([7, 2**40]), {name: array.T for name, array in contents.items()})
    back = unpack_gallery(method(), memoryview(pack_gallery(method(), gallery)))
    assert back.people.tolist() == [7, 2**40]
    assert list(back.arrays) == list(contents)
    for name, array in gallery.arrays.items():
        np.testing.assert_array_equal(back.arrays[name], array, strict=True)


def test_a_sample_comes_back_as_it_was():
    sample = Sample(blend(1).feature, np.float32(-42.5), View.LEFT, 0.75)
    back = unpack_sample(method(), pack_sample(method(), sample))
    assert (back.yaw, back.view, back.quality) == (-42.5, View.LEFT, 0.75)
    assert np.array_equal(back.feature, sample.feature)


def test_any_changed_or_missing_byte_is_noticed():
    data = pack_sample(method(), blend(1))
    for at in range(len(data)):
        for damaged in (data[:at], data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]):
            with pytest.raises(StoredFormatError):
                unpack_sample(method(), damaged)


def test_what_another_method_or_format_made_is_refused():
    data = pack_gallery(method(), made_up_gallery([1]))
    newer = copy.copy(method())
    newer.feature_format += 1
    for unpack, reader in (
        (unpack_gallery, method("lbph")),
        (unpack_gallery, newer),
        (unpack_sample, method()),
    ):
        with pytest.raises(StoredFormatError, match="it is a gallery 1 of sface"):
            unpack(reader, data)
