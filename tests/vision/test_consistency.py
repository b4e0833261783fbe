from contextlib import suppress
from dataclasses import replace
from itertools import permutations
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from research.evaluation.trials import default_matcher
from tests.faces import COLLINS, HOPPER, head_pose, needs_shared
from tests.vision.samples import blend, made_up_gallery, method, sample_of
from vision.consistency import duplicate_of, majority, matching
from vision.decisions import Matcher
from vision.faces import POSES
from vision.methods import METHOD_NAMES
from vision.problems import UnusableImageError


def sweep(person, name="sface", pans=POSES):
    return [sample_of(head_pose(person, 1, pan), name) for pan in pans]


def later_sweep(person, name):
    """Of the second series, without the photos in which the detector finds no face."""
    found = []
    for pan in POSES:
        with suppress(UnusableImageError):
            found.append(sample_of(head_pose(person, 2, pan), name))
    return found


def test_the_majority_is_the_person_and_a_tie_decides_nothing():
    collins, hopper = sample_of(COLLINS), sample_of(HOPPER)
    assert majority(method(), [collins, hopper, hopper]) == [1, 2]
    assert majority(method(), [collins, hopper]) == majority(method(), [collins, hopper] * 2) == []
    assert majority(method(), [collins, hopper], batches=[8, 7]) == [1]
    assert majority(method(), [collins]) == [0]


def test_an_enrolled_face_outweighs_any_number_of_new_captures():
    collins, hopper = sample_of(COLLINS), sample_of(HOPPER)
    assert matching(method(), [hopper, collins, hopper, hopper], [collins]) == [1]


def test_a_look_alike_profile_brings_nobody_with_it():
    own, stranger = blend(1), blend(2)
    between = 0.22 * own.feature + stranger.feature
    profile = replace(stranger, feature=between / np.linalg.norm(between), yaw=75)
    assert len(majority(method(), [own, profile])) == 2, "it would pass in a first enrollment"
    assert matching(method(), [profile, stranger], [own]) == []


@needs_shared
@given(st.sampled_from([1, 4, 14]), st.permutations([-90, *POSES, 90]))
def test_true_profiles_are_kept_in_any_order_of_arrival(person, pans):
    first, *rest = sweep(person, pans=pans)
    assert len(matching(method(), rest, [first])) == len(rest)
    assert len(majority(method(), [first, *rest])) == len(pans)


@needs_shared
@pytest.mark.parametrize("swapped_at", [6, 8, 10])
def test_a_face_swapped_in_during_the_sweep_is_rejected(swapped_at):
    captures = sweep(1)[:swapped_at] + sweep(4)[swapped_at:]
    assert majority(method(), captures) == list(range(swapped_at))


@needs_shared
@pytest.mark.parametrize("name", ["lbph", "eigenfaces"])
def test_a_haar_method_keeps_a_true_sweep(name):
    assert len(majority(method(name), sweep(1, name))) == len(POSES)


@needs_shared
def test_lbph_rejects_a_stray_beside_a_whole_sweep():
    assert majority(method("lbph"), [*sweep(1, "lbph"), sample_of(HOPPER, "lbph")]) == list(range(len(POSES)))


@pytest.mark.parametrize("name", METHOD_NAMES[1:])
def test_a_haar_method_lets_no_stranger_join_one_photo(name):
    assert matching(method(name), [sample_of(HOPPER, name)], [sample_of(COLLINS, name)]) == []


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
    caught = [11 not in majority(method(name), [*own, stray]) for own, other in pairs for stray in other]
    swaps = [majority(method(name), own[:7] + other[7:]) == list(range(7)) for own, other in pairs]
    print(f"{name}: {sum(caught)} of {len(caught)} strays, {sum(swaps)} of {len(swaps)} swaps")
    assert all(len(majority(method(name), own)) == len(own) for own in sweeps)
    assert fmean(caught) >= strays_caught
    assert fmean(swaps) >= swaps_caught


@needs_shared
@pytest.mark.long
@pytest.mark.parametrize(("name", "sweep_joins", "photo_joins"), [("sface", 0.99, 0.9), ("lbph", 0.95, 0.1)])
def test_rates_of_joining_an_enrolled_face(name, sweep_joins, photo_joins):
    judge, people = method(name), range(1, 16)
    sweeps, later = {p: sweep(p, name) for p in people}, {p: later_sweep(p, name) for p in people}
    fronts = {p: sweep(p, name, [0]) for p in people}
    others = [
        len(matching(judge, sweeps[other] + later[other], face))
        for own, other in permutations(people, 2)
        for face in (sweeps[own], fronts[own], sweeps[own][:1], sweeps[own][-1:])
    ]
    whole = sum(len(matching(judge, later[p], sweeps[p])) for p in people)
    single = sum(len(matching(judge, [photo], fronts[p])) for p in people for photo in later[p])
    total = sum(map(len, later.values()))
    print(f"{name}: {sum(others)} in {len(others)} tries; of {total}: {whole} in sweeps, {single} singly")
    assert not any(others)
    assert whole >= sweep_joins * total
    assert single >= photo_joins * total


def test_a_duplicate_is_someone_else_with_this_face():
    matcher = Matcher(method(), made_up_gallery([1, 2, 3]), 0.5)
    assert duplicate_of(matcher, 3, [blend(2, 9)]).person == 2
    assert duplicate_of(matcher, 3, [blend(3)]) is None
    assert duplicate_of(matcher.without(2), 3, [blend(2)]) is None
