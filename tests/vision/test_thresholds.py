import pytest
from hypothesis import given
from hypothesis import strategies as st

from vision.methods import METHOD_NAMES
from vision.thresholds import Strictness, default_threshold, doubt_margin

methods, sizes = st.sampled_from(METHOD_NAMES), st.integers(0, 10**7)


@given(methods, sizes, sizes, st.sampled_from(Strictness))
def test_more_people_never_loosen_it(name, people, more, strictness):
    assert (
        0 < default_threshold(name, people + more, strictness) <= default_threshold(name, people, strictness)
    )


@given(methods, sizes)
def test_the_levels_are_in_order(name, people):
    strict, balanced, lenient = (default_threshold(name, people, level) for level in Strictness)
    assert strict < balanced < lenient


@pytest.mark.parametrize("name", METHOD_NAMES)
def test_it_tightens_up_to_the_largest_site(name):
    few, many, most = (default_threshold(name, people) for people in (1, 1000, 100_000))
    assert few > many > most > 0
    assert 0 < doubt_margin(name) < few
