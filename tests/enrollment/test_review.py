"""Which new captures join a face, replace it, or wait for an operator."""

from datetime import timedelta

import pytest
from django.db.models import F

from core.jobs.runner import run_pending
from enrollment import captures, erasure, review, strays, tasks
from enrollment.faces import enrolled_face
from enrollment.models import Batch, Capture, Feature, State
from privacy.tasks import enforce_retention
from recognition.tasks import switch_method
from tests.enrollment.guided.test_views import NO_FACE
from tests.enrollment.operators import accept_strays, states
from tests.faces import COLLINS, HOPPER, head_pose, needs_shared
from tests.identify import names_in
from vision.faces import POSES
from vision.methods import METHOD_NAMES


def one_by_one(enroll, person, *photos):
    for photo in photos:
        person = enroll(person, photo)
    return person


def problems(person):
    return [capture.problem for capture in person.captures.all()]


def submit_singly(person, *photos):
    return [captures.submit(person, [captures.Upload.of(photo.read_bytes())])[0] for photo in photos]


def test_a_stray_waits_for_the_photos_that_are_not_cut_yet(enroll):
    person = enroll("Grace Hopper")
    first, *_ = submit_singly(person, COLLINS, HOPPER, HOPPER)

    tasks.process_capture(first.pk)
    tasks.review_captures(person.pk)
    run_pending()

    assert problems(person) == ["different_person", "", ""]


@pytest.mark.parametrize("replace", [False, True])
def test_a_live_face_is_never_outvoted(enroll, replace):
    person = one_by_one(enroll, "Grace Hopper", HOPPER, *[COLLINS] * 3)

    enroll(person, *[COLLINS] * 3, replace=replace)

    assert states(person) == ["live", *["stray"] * 6]
    assert names_in(HOPPER) + names_in(COLLINS) == ["Grace Hopper", None]


def test_a_tie_waits_for_an_operator(enroll):
    person = enroll("Grace Hopper", COLLINS, HOPPER)

    assert (person.status, states(person)) == ("not_enrolled", ["stray", "stray"])


def test_two_reviews_at_once_do_not_give_one_person_two_faces(enroll, monkeypatch):
    person = enroll("Grace Hopper")
    [slow] = submit_singly(person, COLLINS)
    tasks.process_capture(slow.pk)

    def another_review_is_first(new):
        monkeypatch.undo()
        submit_singly(person, HOPPER)
        tasks.process_capture(person.captures.last().pk)
        person.captures.exclude(pk=slow.pk).update(state=State.ACCEPTED)
        captures.look_again(person.pk)
        return new

    monkeypatch.setattr(review, "_majority", another_review_is_first)
    run_pending()

    assert states(person) == ["stray", "live"]


@needs_shared
@pytest.mark.parametrize("who", [3, 9])
def test_true_poses_are_kept_when_the_profiles_come_first(enroll, who):
    photos = [head_pose(who, 1, pan) for pan in sorted(POSES, key=abs, reverse=True)]

    assert states(one_by_one(enroll, "One", *photos)) == ["live"] * len(POSES)


@needs_shared
@pytest.mark.parametrize(
    "doubtful",
    [
        lambda: [head_pose(1, 2), head_pose(1, 2, 15), head_pose(2, 2, 30)],
        lambda: [head_pose(1, 2), NO_FACE, NO_FACE],
        lambda: [head_pose(1, 2, 60)],
    ],
    ids=["a stray", "mostly unusable", "no front"],
)
def test_a_guided_capture_that_is_in_doubt_adds_and_does_not_replace(enroll, doubtful):
    person = enroll("One", head_pose(1, 1), head_pose(1, 1, 45))
    before = set(person.captures.all())

    enroll(person, *doubtful(), replace=True)

    assert before < set(enrolled_face(person.pk).live)
    assert not Batch.objects.filter(replaces=True).exists()


@pytest.mark.parametrize("ended_by", ["time", "an erasure", "an operator"])
def test_nothing_of_a_stray_s_face_is_kept_for_long(enroll, ended_by):
    collins = enroll("Eileen Collins", COLLINS)
    person = one_by_one(enroll, "Grace Hopper", HOPPER, COLLINS)

    if ended_by == "time":
        Capture.objects.update(created_at=F("created_at") - strays.LIFETIME - timedelta(seconds=1))
        enforce_retention()
    elif ended_by == "an erasure":
        erasure.erase(collins, "test")
    else:
        strays.decide(person, [person.captures.last().pk], [], "test", replace=False)

    stray = person.captures.last()
    assert (stray.state, stray.problem, stray.crop) == ("rejected", "different_person", None)
    assert not Feature.objects.filter(capture=stray).exists()


def test_an_erased_name_leaves_the_file_names_of_other_people_s_photos(enroll):
    collins, person = enroll("Eileen Collins", COLLINS), enroll("Grace Hopper", HOPPER)
    uploads = [captures.Upload.of(NO_FACE, file_name=name) for name in ("Collins_Eileen.jpg", "me.jpg")]
    captures.submit(person, uploads)

    erasure.erase(collins, "test")

    assert [capture.file_name for capture in person.captures.all()] == ["", "", "me.jpg"]


def test_a_stray_does_not_return_when_the_true_photo_is_sent_afresh(enroll):
    person = one_by_one(enroll, "Grace Hopper", HOPPER, COLLINS)
    captures.discard(person, person.captures.filter(state=State.LIVE))

    enroll(person, HOPPER)

    assert names_in(HOPPER) + names_in(COLLINS) == ["Grace Hopper", None]


@pytest.mark.parametrize("model_files", [True, False])
@pytest.mark.parametrize("method", sorted(set(METHOD_NAMES) - {"sface", "fisherfaces"}))
def test_a_stranger_joins_under_no_method(enroll, monkeypatch, method, model_files):
    monkeypatch.setattr(review, "has_model_files", lambda: model_files)
    switch_method(method)

    person = one_by_one(enroll, "Grace Hopper", HOPPER, COLLINS, HOPPER)

    assert states(person) == ["live", "stray", "live"]


def test_an_operator_replaces_a_wrong_first_face(enroll):
    person = one_by_one(enroll, "Grace Hopper", COLLINS, HOPPER, HOPPER)

    accept_strays(person, replace=True)

    assert states(person) == ["live", "live"]
    assert names_in(HOPPER) + names_in(COLLINS) == ["Grace Hopper", None]
