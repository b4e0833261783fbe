from itertools import permutations
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from research.evaluation.trials import default_matcher
from tests.faces import COLLINS, HOPPER, head_pose, needs_shared
from tests.vision.samples import blend, made_up_gallery, method, sample_of
from vision.consistency import duplicate_of, strays
from vision.decisions import Matcher
from vision.faces import POSES
from vision.methods import METHOD_NAMES


def sweep(person, name="sface", pans=POSES):
    return [sample_of(head_pose(person, 1, pan), name) for pan in pans]


def test_the_majority_is_the_person_and_else_the_earliest():
    collins, hopper = sample_of(COLLINS), sample_of(HOPPER)
    assert strays(method(), [collins, hopper, hopper], []) == {0}
    assert strays(method(), [collins, hopper], []) == {1}
    assert strays(method(), [collins], []) == set()


def test_accepted_captures_outweigh_any_number_of_new_ones():
    collins, hopper = sample_of(COLLINS), sample_of(HOPPER)
    assert strays(method(), [hopper, collins, hopper, hopper], [collins]) == {0, 2, 3}


@needs_shared
@given(st.sampled_from([1, 4, 14]), st.permutations([-90, *POSES, 90]))
def test_true_profiles_are_kept_in_any_order_of_arrival(person, pans):
    samples = sweep(person, pans=pans)
    assert not any(strays(method(), [sample], samples[:count]) for count, sample in enumerate(samples))


@needs_shared
@pytest.mark.parametrize("swapped_at", [6, 8, 10])
def test_a_face_swapped_in_during_the_sweep_is_rejected(swapped_at):
    captures = sweep(1)[:swapped_at] + sweep(4)[swapped_at:]
    assert strays(method(), captures, []) == set(range(swapped_at, len(POSES)))


@needs_shared
@pytest.mark.parametrize("name", ["lbph", "eigenfaces"])
def test_a_haar_method_keeps_a_true_sweep(name):
    assert strays(method(name), sweep(1, name), []) == set()


@needs_shared
def test_lbph_rejects_a_stray_beside_a_whole_sweep():
    assert strays(method("lbph"), [sample_of(HOPPER, "lbph")], sweep(1, "lbph")) == {0}


@pytest.mark.parametrize("name", METHOD_NAMES[1:])
def test_a_haar_method_does_not_judge_by_one_photo(name):
    assert strays(method(name), [sample_of(HOPPER, name)], [sample_of(COLLINS, name)]) == set()


@needs_shared
@pytest.mark.parametrize("name", ["sface", "lbph"])
def test_a_sweep_is_a_duplicate_of_one_portrait(name):
    matcher = default_matcher(method(name), {1: [sample_of(head_pose(1, 2), name)]})
    assert duplicate_of(matcher, 2, sweep(1, name)).person == 1
    assert duplicate_of(matcher, 2, sweep(4, name)) is None


@needs_shared
@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "strays_caught", "swaps_caught"), [("sface", 0.99, 0.99), ("lbph", 0.7, 0.5)]
)
def test_rates_over_every_pair_of_people(name, strays_caught, swaps_caught):
    sweeps = [sweep(person, name) for person in range(1, 16)]
    pairs = list(permutations(sweeps, 2))
    caught = [strays(method(name), [stray], own) == {0} for own, other in pairs for stray in other]
    swaps = [strays(method(name), own[:7] + other[7:], []) == {7, 8, 9, 10} for own, other in pairs]
    print(f"{name}: {sum(caught)} of {len(caught)} strays, {sum(swaps)} of {len(swaps)} swaps")
    assert not any(strays(method(name), own, []) for own in sweeps)
    assert fmean(caught) >= strays_caught
    assert fmean(swaps) >= swaps_caught


def test_a_duplicate_is_someone_else_with_this_face():
    matcher = Matcher(method(), made_up_gallery([1, 2, 3]), 0.5)
    assert duplicate_of(matcher, 3, [blend(2, 9)]).person == 2
    assert duplicate_of(matcher, 3, [blend(3)]) is None
    assert duplicate_of(matcher.without(2), 3, [blend(2)]) is None
