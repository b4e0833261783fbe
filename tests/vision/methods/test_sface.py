import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.vision.samples import blend, made_up_gallery, method

people = st.sets(st.integers(1, 12))


def by_person(gallery, probe):
    return dict(zip(gallery.people.tolist(), method().distances(gallery, probe).tolist(), strict=True))


@given(people, people, people)
def test_an_update_gives_what_a_whole_retraining_gives(before, enrolled, removed):
    changes = {person: [blend(person, 50), blend(person, 51)] for person in enrolled}
    changes |= {person: [] for person in removed}
    updated = method().update(made_up_gallery(before), changes)
    whole = method().fit({person: [blend(person)] for person in before} | changes)
    assert by_person(updated, blend(1, 2)) == pytest.approx(by_person(whole, blend(1, 2)), abs=1e-5)


@given(st.integers(1, 60))
def test_the_enrolled_photo_itself_is_at_no_distance(size):
    assert by_person(made_up_gallery(range(size)), blend(0))[0] == pytest.approx(0, abs=1e-5)


def test_what_a_whole_population_shares_does_not_bring_its_strangers_nearer():
    shared = 1000
    alike = method().fit({person: [blend(person, shared)] for person in range(300)})
    stranger = blend(500, shared)
    assert np.mean(1 - alike.arrays["templates"] @ stranger.feature) < 0.6
    assert np.mean(method().distances(alike, stranger)) > 0.85


def test_several_frames_are_as_far_as_their_mean():
    gallery, frames = made_up_gallery(range(5)), [blend(1, 7), blend(2, 8)]
    mean = np.mean([method().distances(gallery, frame) for frame in frames], axis=0)
    assert np.allclose(method().pooled_distances(gallery, frames), mean, atol=1e-5)
