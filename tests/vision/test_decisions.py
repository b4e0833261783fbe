from hypothesis import given
from hypothesis import strategies as st

from tests.vision.samples import blend, made_up_gallery, method
from vision.decisions import CANDIDATES, Decision, Matcher, Outcome, one_face_per_name
from vision.thresholds import ALWAYS_ANSWER

PEOPLE = range(1, 21)
STRANGER = 99


def matcher(threshold=0.5, hidden=(), people=PEOPLE):
    return Matcher(method(), made_up_gallery(people), threshold, frozenset(hidden))


def test_a_close_face_is_named_and_a_stranger_is_not():
    known, stranger = matcher().decide([blend(3, STRANGER)]), matcher().decide([blend(STRANGER)])
    assert (known.outcome, known.person) == (Outcome.RECOGNISED, 3)
    assert (stranger.outcome, stranger.person) == (Outcome.UNKNOWN, None)
    assert known.distance < 0.5 < stranger.distance


def test_two_people_nearly_equally_close_is_not_sure():
    twins = method().fit({1: [blend(1, 1, 1, 2)], 2: [blend(1, 1, 1, 3)]})
    decision = Matcher(method(), twins, 0.5).decide([blend(1)])
    assert (decision.outcome, decision.person) == (Outcome.NOT_SURE, None)
    assert Matcher(method(), twins, ALWAYS_ANSWER).decide([blend(1)]).person == decision.nearest


def test_minus_one_names_even_a_stranger():
    assert matcher(ALWAYS_ANSWER).decide([blend(STRANGER)]).person in PEOPLE


def test_nobody_enrolled_or_no_frame_is_unknown():
    assert matcher(ALWAYS_ANSWER, people=[]).decide([blend(1)]) == Decision(Outcome.UNKNOWN)
    assert matcher().decide([]) == Decision(Outcome.UNKNOWN)
    assert matcher().distance_to(STRANGER, [blend(1)]) is None


def test_one_good_frame_does_not_carry_a_strangers_frames():
    assert matcher().decide([blend(3), blend(STRANGER), blend(STRANGER)]).person is None


@given(st.sets(st.sampled_from(PEOPLE)), st.sampled_from(PEOPLE))
def test_candidates_are_the_nearest_who_are_not_hidden(hidden, shown):
    searching, frames = matcher(hidden=hidden), [blend(shown)]
    distances = {person: searching.distance_to(person, frames) for person in PEOPLE}
    assert {person for person in PEOPLE if distances[person] is None} == hidden
    expected = sorted(set(PEOPLE) - hidden, key=distances.get)[:CANDIDATES]
    decision = searching.decide(frames)
    assert [candidate.person for candidate in decision.candidates] == expected
    assert decision.person == (None if shown in hidden else shown)


@given(st.lists(st.tuples(st.integers(1, 3), st.floats(0, 0.5))))
def test_a_name_goes_to_the_closest_face_only(faces):
    settled = one_face_per_name([Decision(Outcome.RECOGNISED, *face) for face in faces])
    named = sorted((decision.person, decision.distance) for decision in settled if decision.person)
    assert named == sorted(dict(sorted(faces, reverse=True)).items())
    assert all(decision.person or decision.outcome is Outcome.NOT_SURE for decision in settled)
